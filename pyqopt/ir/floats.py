"""Binary floating-point formats: exact conversion between numbers, bit patterns and text."""

from __future__ import annotations

import math
import struct

_LARGEST_F16 = 65504
"""`struct` packs numbers up to this size in each of its formats without overflow."""
_MOST_PADDING_ZEROS = 3
"""A number that needs more zeros than this beside its digits is printed with an exponent."""


class FloatFormat:
    """A sign, exponent and fraction layout.

    `specials` says what the format reserves: "ieee" (infinities and NaNs), "all-ones" (one NaN
    pattern a sign), "negative-zero" (that pattern is NaN) or "none".
    """

    def __init__(
        self,
        exponent_bits: int,
        fraction_bits: int,
        specials: str = "ieee",
        *,
        bias: int | None = None,
        signed: bool = True,
        explicit_one: bool = False,
        struct_code: str = "",
    ) -> None:
        self.exponent_bits = exponent_bits
        self.fraction_bits = fraction_bits
        self.specials = specials
        self.bias = (1 << exponent_bits - 1) - 1 if bias is None else bias
        self.explicit_one = explicit_one
        self.struct_code = struct_code
        self.precision = fraction_bits + 1
        self.width = signed + exponent_bits + explicit_one + fraction_bits
        self.sign_bit = 1 << self.width - 1 if signed else 0
        self._top_exponent = (1 << exponent_bits) - 1
        self._exponent_shift = fraction_bits + explicit_one
        # The one unsigned format has no zero and no subnormal numbers.
        self._least_normal = 1 if signed else 0

    def _pack(self, exponent: int, fraction: int) -> int:
        one = 1 << self.fraction_bits if self.explicit_one and exponent else 0
        return exponent << self._exponent_shift | one | fraction

    def _unpack(self, bits: int) -> tuple[int, int]:
        fraction = bits & (1 << self.fraction_bits) - 1
        return bits >> self._exponent_shift & self._top_exponent, fraction

    @property
    def nan(self) -> int:
        """The quiet NaN; a format without one gives its largest number."""
        if self.specials == "ieee":
            return self._pack(self._top_exponent, 1 << self.fraction_bits - 1)
        if self.specials == "negative-zero":
            return self.sign_bit
        return self._pack(self._top_exponent, (1 << self.fraction_bits) - 1)

    def is_nan(self, bits: int) -> bool:
        if self.specials == "ieee":
            exponent, fraction = self._unpack(bits)
            return exponent == self._top_exponent and fraction != 0
        if self.specials == "all-ones":
            return bits & ~self.sign_bit == self.nan
        return self.specials == "negative-zero" and bits == self.sign_bit

    def is_infinite(self, bits: int) -> bool:
        return self.specials == "ieee" and self._unpack(bits) == (self._top_exponent, 0)

    def exact(self, bits: int) -> tuple[int, int]:
        """The magnitude of a finite number as (m, e), meaning m * 2**e."""
        exponent, fraction = self._unpack(bits)
        if exponent >= self._least_normal:
            fraction |= 1 << self.fraction_bits
        return fraction, max(exponent, self._least_normal) - self.bias - self.fraction_bits

    def decode(self, bits: int) -> float:
        """The nearest Python float; exact for formats of up to 64 bits."""
        if self.struct_code:
            return float(struct.unpack(self.struct_code, bits.to_bytes(self.width // 8))[0])
        if self.is_nan(bits):
            magnitude = math.nan
        elif self.is_infinite(bits):
            magnitude = math.inf
        else:
            try:
                magnitude = math.ldexp(*self.exact(bits))
            except OverflowError:
                magnitude = math.inf
        return -magnitude if bits & self.sign_bit else magnitude

    def encode(self, value: float) -> int:
        """Round a float or an integer of any size to this format, ties to even."""
        if isinstance(value, int):
            return self.encode_ratio(value < 0, abs(value), 1)
        if self.struct_code and abs(value) <= _LARGEST_F16:
            return int.from_bytes(struct.pack(self.struct_code, value))
        negative = math.copysign(1, value) < 0
        if math.isnan(value):
            return self.nan | (self.sign_bit if negative else 0)
        if math.isinf(value):
            return self._overflow(negative)
        return self.encode_ratio(negative, *abs(value).as_integer_ratio())

    def _overflow(self, negative: bool) -> int:
        bits = self._pack(self._top_exponent, 0) if self.specials == "ieee" else self.nan
        return bits | (self.sign_bit if negative else 0)

    def encode_ratio(self, negative: bool, numerator: int, denominator: int) -> int:
        """Round the exact quotient of two non-negative integers to this format."""
        power = numerator.bit_length() - denominator.bit_length()
        if numerator << max(-power, 0) < denominator << max(power, 0):
            power -= 1
        exponent = max(power + self.bias, self._least_normal) if numerator else self._least_normal
        scale = exponent - self.bias - self.fraction_bits
        divisor = denominator << max(scale, 0)
        significand, rest = divmod(numerator << max(-scale, 0), divisor)
        if 2 * rest + (significand & 1) > divisor:
            significand += 1
        if significand >> self.precision:
            significand, exponent = significand >> 1, exponent + 1
        if not significand >> self.fraction_bits:
            exponent = 0
        if exponent > self._top_exponent - (self.specials == "ieee"):
            return self._overflow(negative)
        bits = self._pack(exponent, significand & (1 << self.fraction_bits) - 1)
        if negative and (bits or self.specials != "negative-zero"):
            bits |= self.sign_bit
        return bits

    def print(self, bits: int) -> str:
        """Six digits if they read back the same, else all the digits needed, else hexadecimal."""
        if not self.is_nan(bits) and not self.is_infinite(bits):
            sign = "-" if bits & self.sign_bit else ""
            significand, exponent = self.exact(bits)
            digits, power = _decimal_digits(significand, exponent, 6)
            text = f"{sign}{digits[0]}.{digits[1:]:0<6}e{power + len(digits) - 1:+03}"
            is_nearest = self.width <= 64 or self._round_decimal(sign, digits, power) == bits
            if is_nearest and self.encode(float(text)) == bits:
                return text
            count = 2 + self.precision * 59 // 196
            text = sign + _place_point(*_decimal_digits(significand, exponent, count), count)
            if "." in text and self.encode(float(text)) == bits:
                return text
        return f"0x{bits:X}"

    def _round_decimal(self, sign: str, digits: str, power: int) -> int:
        """A literal is read as a double, which for a wider format need not be its nearest value."""
        numerator, denominator = int(digits) * 10 ** max(power, 0), 10 ** max(-power, 0)
        return self.encode_ratio(bool(sign), numerator, denominator)


def _decimal_digits(significand: int, exponent: int, count: int) -> tuple[str, int]:
    """At most `count` digits d and a power p with d * 10**p near significand * 2**exponent."""
    if not significand:
        return "0", 0
    zeros = (significand & -significand).bit_length() - 1
    significand, exponent = significand >> zeros, exponent + zeros
    number = significand << exponent if exponent >= 0 else significand * 5**-exponent
    # mlir-opt cuts off surplus digits before it rounds, which shows in the last one.
    surplus = max(number.bit_length() - (count * 196 + 58) // 59, 0) * 59 // 196
    digits, power = str(number // 10**surplus), min(exponent, 0) + surplus
    if len(digits) > count:
        power += len(digits) - count
        digits = str(int(digits[:count]) + (digits[count] >= "5"))
    kept = digits.rstrip("0")
    return kept, power + len(digits) - len(kept)


def _place_point(digits: str, power: int, count: int) -> str:
    leading = power + len(digits) - 1
    if power > _MOST_PADDING_ZEROS or leading >= count or leading < -_MOST_PADDING_ZEROS:
        return f"{digits[0]}.{digits[1:] or '0'}E{leading:+}"
    if power >= 0:
        return digits + "0" * power
    if leading >= 0:
        return f"{digits[: leading + 1]}.{digits[leading + 1 :]}"
    return "0." + "0" * (-leading - 1) + digits


FLOAT_FORMATS = {
    "f16": FloatFormat(5, 10, struct_code=">e"),
    "f32": FloatFormat(8, 23, struct_code=">f"),
    "f64": FloatFormat(11, 52, struct_code=">d"),
    "f80": FloatFormat(15, 63, explicit_one=True),
    "f128": FloatFormat(15, 112),
    "bf16": FloatFormat(8, 7),
    "tf32": FloatFormat(8, 10),
    "f8E5M2": FloatFormat(5, 2),
    "f8E4M3": FloatFormat(4, 3),
    "f8E3M4": FloatFormat(3, 4),
    "f8E4M3FN": FloatFormat(4, 3, "all-ones"),
    "f8E5M2FNUZ": FloatFormat(5, 2, "negative-zero", bias=16),
    "f8E4M3FNUZ": FloatFormat(4, 3, "negative-zero", bias=8),
    "f8E4M3B11FNUZ": FloatFormat(4, 3, "negative-zero", bias=11),
    "f8E8M0FNU": FloatFormat(8, 0, "all-ones", signed=False),
    "f6E2M3FN": FloatFormat(2, 3, "none"),
    "f6E3M2FN": FloatFormat(3, 2, "none"),
    "f4E2M1FN": FloatFormat(2, 1, "none"),
}
