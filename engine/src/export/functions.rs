//! An export's functions: one for the steps of each thread, and `run`, which does what the runner would.

use super::declarations;
use super::literals::{duration, exit_status, string_literal};
use super::names::Owner;
use super::support::free_names;
use super::symbols::Thing;
use super::writer::Writer;
use super::{processes, steps};
use crate::expr::Type;
use crate::os::Termination;
use crate::program::{Code, Program};

pub struct Functions {
    pub text: String,
    /// Whether `run` takes the program's arguments.
    pub takes_arguments: bool,
}

pub fn write(writer: &mut Writer) -> Functions {
    let program = writer.program();
    // The main thread's names come first, so that they stay as the scenario has them.
    let main_steps = writer.collect(steps::body);
    let mut text = String::new();
    for group in 0..program.groups.len() as u32 {
        text += &thread_function(writer, Owner::Group(group), Thing::GroupSteps(group));
    }
    for child in spawned(program) {
        text += &thread_function(writer, Owner::Spawned(child), Thing::SpawnedSteps(child));
    }
    writer.symbols.enter(Owner::Main);

    let has_files = program.data_paths.are_used || !writer.symbols.saved_images().is_empty();
    let mut run = writer.collect(|writer| prepare(writer, has_files));
    // The supervisor also removes the scratch folder.
    if writer.overview.needs_a_supervisor || has_files {
        text += &format!("void main_steps() {{\n{main_steps}}}\n\n");
        run += &writer.collect(supervise);
    } else {
        if let Some(timeout) = writer.case.timeout {
            run += &format!("  hang_after({});\n\n", duration(timeout));
        }
        run += &main_steps;
    }
    let takes_arguments = free_names(&run).contains("arguments");
    text += &format!("void run({}) {{\n{run}}}\n", if takes_arguments { "char** arguments" } else { "" });
    Functions { text, takes_arguments }
}

fn spawned(program: &Program) -> impl Iterator<Item = u32> {
    (0..)
        .zip(&program.children)
        .filter(|(_, child)| child.body.is_some() && child.count > 0)
        .map(|(index, _)| index)
}

fn thread_function(writer: &mut Writer, owner: Owner, function: Thing) -> String {
    writer.symbols.enter(owner);
    let steps = writer.collect(|writer| {
        processes::receive_parameters(writer);
        steps::body(writer);
    });
    let used = free_names(&steps);
    let parameter =
        |c_type: &str, name| if used.contains(name) { format!("{c_type} {name}") } else { c_type.to_owned() };
    let mut parameters = parameter("int64_t", "thread");
    if let Owner::Spawned(_) = owner {
        parameters += &format!(", {}", parameter("char**", "arguments"));
    }
    let locals = declarations::variables(&writer.symbols, &used);
    format!("void {}({parameters}) {{\n{locals}{steps}}}\n\n", writer.symbols.thing(function))
}

/// What the runner does before a case's first step. A spawned process comes through here too.
fn prepare(writer: &mut Writer, has_files: bool) {
    let (case, program) = (writer.case, writer.program());
    if case.runs > 1 {
        writer.bare_line(&format!("run_times({}, arguments);", case.runs));
    }
    if !case.env.is_empty() {
        let variables = case
            .env
            .iter()
            .map(|(name, value)| format!("{{{}, {}}}", string_literal(name), string_literal(value)));
        writer.bare_line(&format!(
            "set_environment({{{}}}, arguments);",
            variables.collect::<Vec<_>>().join(", ")
        ));
    }
    for (thing, name) in writer.symbols.things() {
        if matches!(thing, Thing::Image(image) if !matches!(program.images[image as usize].code, Code::Binary(_)))
        {
            writer.bare_line(&format!("{name}.compile();"));
        }
    }
    if writer.overview.times_its_metrics && !program.warmup.is_zero() {
        writer.bare_line(&format!("warmup_time = {};", duration(program.warmup)));
    }
    if writer.overview.stops_threads {
        writer.bare_line("catch_stop_orders();");
    }
    catch_signals(writer);
    for child in spawned(program) {
        let [name, steps] =
            [Thing::Child, Thing::SpawnedSteps].map(|thing| writer.symbols.thing(thing(child)));
        writer.bare_line(&format!("if (is_spawned_as({name}, arguments)) run_spawned({steps}, arguments);"));
    }
    if has_files {
        writer.bare_line("enter_scratch_folder();");
    }
    for image in writer.symbols.saved_images() {
        let (path, name) = (writer.symbols.image_path(image), writer.symbols.image(image));
        writer.bare_line(&format!("write_file({path}, {name}.image());"));
    }
}

fn catch_signals(writer: &mut Writer) {
    for handler in &writer.program().signals {
        // The count comes first, so that whoever the latch wakes sees it.
        let count = handler
            .counter
            .map(|counter| format!(" {}.add(1);", writer.symbols.thing(Thing::Counter(counter))));
        let raise =
            handler.latch.map(|latch| format!(" {} = true;", writer.symbols.thing(Thing::Latch(latch))));
        let effects: String = count.into_iter().chain(raise).collect();
        let flags = if handler.restart { "SA_RESTART" } else { "0" };
        let code =
            format!("on_signal({}, {flags}, [](int, siginfo_t*, void*) {{{effects} }});", handler.signal);
        writer.at(handler.site, |writer| writer.line(&code));
    }
}

/// Runs the main thread's steps, and judges the metrics once every process has ended.
fn supervise(writer: &mut Writer) {
    let (case, program) = (writer.case, writer.program());
    let mut arguments = vec!["main_steps".to_owned(), case.timeout.map_or("forever".to_owned(), duration)];
    arguments.extend((case.expect_exit != Termination::Code(0)).then(|| exit_status(case.expect_exit)));
    writer.bare_line(&format!("supervise({});", arguments.join(", ")));
    for (index, histogram) in (0..).zip(&program.histograms) {
        let Some(span) = histogram.measured_at else { continue };
        let (name, label) =
            (writer.symbols.thing(Thing::Histogram(index)), format!("{}: mean ", histogram.name));
        writer.line_from(span, &format!("ASSERT({name}.samples() > 0);"));
        writer.bare_line(&format!(
            "print_line(join_text({}, {name}.mean(), \" ns\"));",
            string_literal(&label)
        ));
    }
    for (span, assertion) in &case.assertions {
        let mut expressions = writer.expressions();
        expressions.is_after_exit = true;
        let condition = expressions.value(&assertion.condition, Type::Boolean);
        writer.line_from(*span, &format!("ASSERT({condition});"));
    }
}
