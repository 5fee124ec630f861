//! The statements that fill, check, read and hash data.

use super::expressions::Expressions;
use super::literals::c_type;
use crate::expr::{Expr, Place, Template, Type};
use crate::program::{Check, Contents, Region};

pub fn fill(expressions: &mut Expressions, region: &Region, value: &Contents) -> String {
    format!("fill({}, {});", elements(expressions, region), formula(expressions, value, region))
}

pub fn check(expressions: &mut Expressions, check: &Check) -> String {
    let mut arguments =
        vec![elements(expressions, &check.region), formula(expressions, &check.equals, &check.region)];
    arguments.extend(check.tolerance.as_ref().map(|tolerance| expressions.value(tolerance, Type::Float)));
    format!("check({});", arguments.join(", "))
}

/// Stores what a function makes of the region.
pub fn reduce(expressions: &mut Expressions, function: &str, region: &Region, into: &Place) -> String {
    format!("{} = {function}({});", expressions.place(into), elements(expressions, region))
}

pub fn hash_file(
    expressions: &mut Expressions,
    path: &Template,
    size: Option<&Expr>,
    into: &Place,
) -> String {
    let mut arguments = vec![expressions.c_path(path)];
    arguments.extend(size.map(|size| expressions.integer(size)));
    format!("{} = hash_file({});", expressions.place(into), arguments.join(", "))
}

pub fn elements(expressions: &mut Expressions, region: &Region) -> String {
    let mut address = expressions.pointer(&region.address);
    let may_be_freed = match &region.live {
        Expr::Slot(slot) => expressions.symbols.usage(*slot).may_be_cleared,
        Expr::Element(element) => expressions.symbols.usage(element.first).may_be_cleared,
        live => *live != Expr::Constant(1),
    };
    // One that was never allocated has no address.
    if may_be_freed {
        address = format!("{} ? {address} : nullptr", expressions.value(&region.live, Type::Boolean));
    }
    let mut arguments = vec![address, expressions.integer(&region.size)];
    if region.offset != Expr::Constant(0) || region.count.is_some() {
        arguments.push(expressions.integer(&region.offset));
    }
    arguments.extend(region.count.as_ref().map(|count| expressions.integer(count)));
    format!("Elements<{}>({})", c_type(region.scalar), arguments.join(", "))
}

fn formula(expressions: &mut Expressions, contents: &Contents, region: &Region) -> String {
    let value = match contents {
        Contents::Each(value) => value,
        Contents::File(path) => {
            return format!(
                "elements_in<{}>({})",
                c_type(region.scalar),
                expressions.symbols.data_file(path)
            );
        }
    };
    let code = expressions.number(value, region.scalar.value_type()).code;
    if value.depends_on_element() { format!("[&](int64_t element) {{ return {code}; }}") } else { code }
}
