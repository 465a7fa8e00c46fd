"""Sixteen float32 values as one numba value, so that a kernel treats sixteen pixels or triangles at a time.

numba does not vectorise loops this short by itself. These are LLVM's portable vectors, which become AVX-512, AVX2
or NEON instructions. Arithmetic and comparisons work lane by lane, and a plain number stands for all lanes.
Everything here is for compiled code only, and `load` and `store` check no bounds.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

WIDTH = 16
Lanes: TypeAlias = Any

_INT, _WORD = ir.IntType(32), ir.IntType(WIDTH)
_FLOATS, _INTS, _BOOLS = (ir.VectorType(element, WIDTH) for element in (ir.FloatType(), _INT, ir.IntType(1)))


class _VectorType(types.Type):
    pass


_LANES, _FLAGS = _VectorType("Lanes"), _VectorType("Flags")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        super().__init__(manager, kind, _FLOATS if kind == _LANES else _BOOLS)


def aligned_zeros(*shape: int) -> np.ndarray:
    """float32 zeros that start on a cache line, so that no group of lanes straddles two."""
    size = int(np.prod(shape))
    padded = np.zeros(size + WIDTH, np.float32)
    start = -padded.ctypes.data // 4 % WIDTH
    return padded[start : start + size].reshape(shape)


def _converted(context: Any, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
    if wanted is types.Array:
        return context.make_array(given)(context, builder, value).data
    if wanted == _LANES and given != _LANES:
        number = context.cast(builder, value, given, types.float32)
        first = builder.insert_element(_FLOATS(ir.Undefined), number, _INT(0))
        return builder.shuffle_vector(first, first, _INTS(None))
    return context.cast(builder, value, given, wanted)


def _instruction(result: Any, *parameters: Any) -> Callable[[Callable[..., Any]], Any]:
    """Makes a numba function from one that emits LLVM code. An array parameter arrives as its data pointer."""

    def define(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            arguments = zip(values, signature.args, parameters, strict=True)
            return emit(builder, *(_converted(context, builder, *argument) for argument in arguments))

        # numba reads an intrinsic's parameters from its Python signature, which must therefore be spelt out.
        typers = (
            lambda _, a: (result(a), generate),
            lambda _, a, b: (result(a, b), generate),
            lambda _, a, b, c: (result(a, b, c), generate),
        )
        return intrinsic(typers[len(parameters) - 1])

    return define


def _call(builder: Any, name: str, result: Any, *values: Any, **options: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}"), values, **options)


def _define_operator(symbol: Any, operands: Any, result: Any, emit: Callable[..., Any]) -> None:
    instruction = _instruction(result, operands, operands)(emit)

    @overload(symbol, strict=False, jit_options={"forceinline": True})
    def _(a: Any, b: Any) -> Any:
        return (lambda a, b: instruction(a, b)) if operands in (a, b) else None


for _name, _emit in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _prefix in ("", "i"):
        _define_operator(getattr(operator, _prefix + _name), _LANES, _LANES, getattr(ir.IRBuilder, _emit))
for _name, _sign in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}.items():
    _define_operator(getattr(operator, _name), _LANES, _FLAGS, lambda ll, a, b, s=_sign: ll.fcmp_ordered(s, a, b))
_define_operator(operator.and_, _FLAGS, _FLAGS, ir.IRBuilder.and_)
_define_operator(operator.or_, _FLAGS, _FLAGS, ir.IRBuilder.or_)


@_instruction(_LANES, _LANES)
def spread(builder: Any, number: Any) -> Any:
    """One number in every lane."""
    return number


@_instruction(_LANES, _LANES)
def counting_from(builder: Any, first: Any) -> Any:
    return builder.fadd(first, _FLOATS([float(lane) for lane in range(WIDTH)]))


@_instruction(_LANES, types.Array, types.intp)
def load(builder: Any, data: Any, index: Any) -> Any:
    """Sixteen values of a contiguous float32 array, from a flat index on."""
    return builder.load(builder.bitcast(builder.gep(data, [index]), _FLOATS.as_pointer()), align=4)


@_instruction(types.none, types.Array, types.intp, _LANES)
def store(builder: Any, data: Any, index: Any, lanes: Any) -> None:
    builder.store(lanes, builder.bitcast(builder.gep(data, [index]), _FLOATS.as_pointer()), align=4)


@_instruction(_LANES, types.Array, types.intp)
def load_colours(builder: Any, data: Any, pixel: Any) -> Any:
    """Sixteen pixels of a contiguous uint8 RGB array, each packed as red + 256 green + 65,536 blue."""
    triples = ir.VectorType(ir.IntType(8), 3 * WIDTH)
    address = builder.gep(data, [builder.mul(pixel, pixel.type(3))])
    packed = builder.load(builder.bitcast(address, triples.as_pointer()), align=1)
    order = [3 * lane + byte if byte < 3 else 3 * WIDTH for lane in range(WIDTH) for byte in range(4)]
    quads = builder.shuffle_vector(packed, triples(None), ir.VectorType(_INT, 4 * WIDTH)(order))
    return builder.sitofp(builder.bitcast(quads, _INTS), _FLOATS)


@_instruction(_LANES, _LANES, _LANES)
def channel(builder: Any, colours: Any, number: Any) -> Any:
    """Red (0), green (1) or blue (2) of packed colours."""
    shift = builder.mul(builder.fptosi(number, _INTS), _INTS([8] * WIDTH))
    shifted = builder.lshr(builder.fptosi(colours, _INTS), shift)
    return builder.sitofp(builder.and_(shifted, _INTS([255] * WIDTH)), _FLOATS)


@_instruction(_LANES, _FLAGS, _LANES, _LANES)
def where(builder: Any, flags: Any, chosen: Any, otherwise: Any) -> Any:
    return builder.select(flags, chosen, otherwise)


@_instruction(_LANES, _LANES, _LANES)
def minimum(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


@_instruction(_LANES, _LANES, _LANES)
def maximum(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


@_instruction(_LANES, _LANES, _LANES, _LANES)
def multiply_add(builder: Any, a: Any, b: Any, addend: Any) -> Any:
    return _call(builder, "fmuladd.v16f32", _FLOATS, a, b, addend)


def _rounding(name: str) -> Any:
    return _instruction(_LANES, _LANES)(lambda builder, lanes: _call(builder, f"{name}.v16f32", _FLOATS, lanes))


def _extreme(name: str) -> Any:
    def emit(builder: Any, lanes: Any) -> Any:
        return _call(builder, f"vector.reduce.{name}.v16f32", ir.FloatType(), lanes, fastmath=("nnan",))

    return _instruction(types.float32, _LANES)(emit)


floor, ceil, rint = _rounding("floor"), _rounding("ceil"), _rounding("rint")
least, greatest = _extreme("fmin"), _extreme("fmax")


@_instruction(types.float32, _LANES)
def total(builder: Any, lanes: Any) -> Any:
    zero = ir.FloatType()(0)
    return _call(builder, "vector.reduce.fadd.v16f32", zero.type, zero, lanes, fastmath=("reassoc",))


@_instruction(types.int64, _FLAGS)
def to_bits(builder: Any, flags: Any) -> Any:
    """The flags as a number, lane 0 in its lowest bit."""
    return builder.zext(builder.bitcast(flags, _WORD), ir.IntType(64))


@_instruction(_FLAGS, types.uint16)
def from_bits(builder: Any, bits: Any) -> Any:
    return builder.bitcast(bits, _BOOLS)


@_instruction(types.int64, types.int64)
def count_bits(builder: Any, bits: Any) -> Any:
    return builder.ctpop(bits)


@_instruction(types.int64, types.int64)
def lowest_bit(builder: Any, bits: Any) -> Any:
    return builder.cttz(bits, cgutils.false_bit)


@_instruction(types.int64, types.int64)
def bit_length(builder: Any, bits: Any) -> Any:
    return builder.sub(bits.type(64), builder.ctlz(bits, cgutils.false_bit))
