//! The two 16-bit floats. The `half` crate is not used, since it drops a double's low bits before it rounds.

/// A sign bit, an exponent, and this many bits of fraction, with IEEE 754's rules.
#[derive(Clone, Copy)]
pub struct ShortFloat {
    fraction_bits: u32,
}

const SIGN: u16 = 0x8000;
const DOUBLE_FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
const DOUBLE_BIAS: u64 = 1023;

impl ShortFloat {
    pub const HALF: Self = Self { fraction_bits: 10 };
    pub const BRAIN: Self = Self { fraction_bits: 7 };

    /// The nearest, or the even one of two. Every NaN becomes the same one, since processors differ in its sign.
    #[inline(always)]
    pub fn narrow(self, value: f64) -> u16 {
        if value.is_nan() {
            return self.infinity() | 1 << (self.fraction_bits - 1);
        }
        let (size, dropped) = (value.abs(), self.dropped_bits());
        let rounded = if size.to_bits() < self.bias_difference() + (1 << DOUBLE_FRACTION_BITS) {
            (size + self.subnormal_scale()).to_bits() - self.subnormal_scale().to_bits()
        } else {
            let exact = size.to_bits() - self.bias_difference();
            let is_odd = exact >> dropped & 1;
            // A carry out of the fraction raises the exponent, as it should.
            (exact + (1 << (dropped - 1)) - 1 + is_odd) >> dropped
        };
        let sign = if value.is_sign_negative() { SIGN } else { 0 };
        sign | rounded.min(self.infinity().into()) as u16
    }

    /// It is exact.
    #[inline(always)]
    pub fn widen(self, bits: u16) -> f64 {
        let rest = bits & !SIGN;
        let size = if self.is_nan(bits) {
            f64::NAN
        } else if rest == self.infinity() {
            f64::INFINITY
        } else if rest >> self.fraction_bits == 0 {
            f64::from_bits(self.subnormal_scale().to_bits() + u64::from(rest)) - self.subnormal_scale()
        } else {
            f64::from_bits((u64::from(rest) << self.dropped_bits()) + self.bias_difference())
        };
        if bits & SIGN == 0 { size } else { -size }
    }

    #[inline(always)]
    pub fn is_nan(self, bits: u16) -> bool {
        bits & !SIGN > self.infinity()
    }

    #[inline(always)]
    fn infinity(self) -> u16 {
        !SIGN >> self.fraction_bits << self.fraction_bits
    }

    #[inline(always)]
    fn dropped_bits(self) -> u32 {
        DOUBLE_FRACTION_BITS - self.fraction_bits
    }

    /// How much greater a double's exponent field is for the same number, in that field's place.
    #[inline(always)]
    fn bias_difference(self) -> u64 {
        let bias = self.infinity() >> (self.fraction_bits + 1);
        (DOUBLE_BIAS - u64::from(bias)) << DOUBLE_FRACTION_BITS
    }

    /// The power of two whose last bit is worth the least subnormal. A sum with it is rounded as a subnormal is.
    #[inline(always)]
    fn subnormal_scale(self) -> f64 {
        f64::from_bits(self.bias_difference() + (u64::from(1 + self.dropped_bits()) << DOUBLE_FRACTION_BITS))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_brain_float_is_the_top_of_an_f32() {
        for bits in 0..=u16::MAX {
            let (found, expected) = (ShortFloat::BRAIN.widen(bits), f32::from_bits(u32::from(bits) << 16));
            let is_same = found.to_bits() == f64::from(expected).to_bits();
            assert!(is_same || found.is_nan() && expected.is_nan(), "{bits:#x}");
        }
    }

    #[test]
    fn a_half_has_the_value_that_ieee_754_gives_it() {
        for bits in 0..0x7c00u16 {
            let (exponent, fraction) = (i32::from(bits >> 10), f64::from(bits & 0x3ff) / 1024.0);
            let expected = match exponent {
                0 => fraction * 2f64.powi(-14),
                _ => (1.0 + fraction) * 2f64.powi(exponent - 15),
            };
            assert_eq!(ShortFloat::HALF.widen(bits), expected, "{bits:#x}");
            assert_eq!(ShortFloat::HALF.widen(bits | SIGN).to_bits(), (-expected).to_bits(), "{bits:#x}");
        }
        assert_eq!(ShortFloat::HALF.widen(0xfc00), f64::NEG_INFINITY);
        assert!(ShortFloat::HALF.widen(0x7c01).is_nan());
    }

    /// One last bit of a double decides beside a tie, which rounding through an `f32` would lose.
    #[test]
    fn every_tie_goes_to_the_even_side_and_its_neighbours_to_their_own() {
        for (format, past_the_greatest) in [(ShortFloat::HALF, 65536.0), (ShortFloat::BRAIN, 2f64.powi(128))]
        {
            for below in 0..format.infinity() {
                let (above, exact) = (below + 1, format.widen(below));
                let tie = exact.midpoint(format.widen(above).min(past_the_greatest));
                let even = if below % 2 == 0 { below } else { above };
                for (value, bits) in
                    [(exact, below), (tie.next_down(), below), (tie, even), (tie.next_up(), above)]
                {
                    assert_eq!(
                        (format.narrow(value), format.narrow(-value)),
                        (bits, bits | SIGN),
                        "{value:e}"
                    );
                }
            }
        }
    }

    #[test]
    fn the_ends_of_a_double_become_zero_infinity_and_a_quiet_nan() {
        let ends = [5e-324, f64::MAX, f64::NEG_INFINITY, -f64::NAN, f64::from_bits(0x7ff0_0000_0000_0001)];
        assert_eq!(ends.map(|value| ShortFloat::HALF.narrow(value)), [0, 0x7c00, 0xfc00, 0x7e00, 0x7e00]);
        assert_eq!(ends.map(|value| ShortFloat::BRAIN.narrow(value)), [0, 0x7f80, 0xff80, 0x7fc0, 0x7fc0]);
    }
}
