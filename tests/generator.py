"""Seeded harnesses in C and C++. Each is a function of two parameters that ends in abort(), in a trap, or in neither."""
import random

TYPES = ["int8_t", "uint8_t", "int16_t", "uint16_t", "int32_t", "uint32_t", "int64_t", "uint64_t"]
CONSTANTS = [0, 1, 2, 3, 5, 7, 8, 15, 31, 32, 100, 255, 256, -1, -3, -128, 65535, 2**31 - 1, 2**32 - 5, 2**40 + 1, 2**62]

PARTS = "#include <stdint.h>\n#include <string.h>\n" + "".join(
    f"static {kind} part_{kind}(int64_t x, int at) {{ char b[16] = {{0}}; {kind} y; memcpy(b, &x, 8); memcpy(&y, b + at, sizeof y); return y; }}\n"
    f"static int overflows_{kind}({kind} x, {kind} y, int how) {{ {kind} z; return how ? how > 1 ? __builtin_mul_overflow(x, y, &z) : __builtin_sub_overflow(x, y, &z) : __builtin_add_overflow(x, y, &z); }}\n"
    for kind in TYPES)

HELPERS = PARTS + """#include <ggml.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
static struct ggml_context * ctx;
static int64_t kept;
struct pair { int32_t low; int16_t middle; int8_t high; };
struct wide { int64_t at[4]; };
static struct pair make_pair(int64_t x, int64_t y) { struct pair p = {(int32_t) x, (int16_t) y, 3}; return p; }
static int64_t third(struct wide w) { return w.at[2]; }
static int64_t second(int n, ...) { va_list l; va_start(l, n); va_arg(l, int64_t); int64_t x = va_arg(l, int64_t); va_end(l); return x; }
static int64_t twice(int64_t x) { return x + x; }
static int64_t negated(int64_t x) { return -x; }
static int64_t common(uint64_t x, uint64_t y) { return y ? common(y, x % y) : x; }
static int order(const void * x, const void * y) { return *(const int *) x - *(const int *) y; }
static struct ggml_tensor * matrix(int64_t k, int64_t n) { return ggml_new_tensor_2d(ctx, GGML_TYPE_F32, k, n); }
#ifdef __cplusplus
#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>
struct base { virtual int64_t of(int64_t x) { return x + 1; } };
struct heir : base { int64_t of(int64_t x) override { return x * 3; } };
#endif
"""


def expression(rng: random.Random, depth: int, names: tuple[str, ...] = ("a", "a", "b", "b")) -> str:
    """It has a value wherever b is from 1 to 31."""
    if depth == 0 or rng.random() < 0.1:
        return rng.choice([*names, f"({rng.choice(CONSTANTS)}LL)"])
    x, y, z = (expression(rng, depth - 1, names) for _ in range(3))
    kind = rng.choice(TYPES)
    wide = rng.choice(TYPES[4:])
    return rng.choice([
        f"(({kind}) {x})",
        f"(({wide}) {x} {rng.choice('+-*')} ({wide}) {y})",
        f"({x} {rng.choice('+-*')} {y})",
        f"(({wide}) {x} {rng.choice('/%')} ({wide}) {rng.choice(['b', '(b + 3)', '4', '7', '-5', '(-1 - b)'])})",
        f"(({wide}) {x} {rng.choice(['<<', '>>'])} {rng.choice(['1', '3', '17', '31', 'b'])})",
        f"({x} {rng.choice('&|^')} {rng.choice([y, '~7LL', '12', '255'])})",
        f"(({kind}) {x} {rng.choice(['<', '<=', '>', '>=', '==', '!='])} ({kind}) {y})",
        f"({x} > {y} ? {z} : {x})",
        f"({x} > {y} ? 9 : -4)",
        f"__builtin_elementwise_{rng.choice(['min', 'max'])}(({wide}) {x}, ({wide}) {y})",
        f"overflows_{wide}({x}, {y}, {rng.randrange(3)})",
        f"part_{kind}({x}, {rng.randrange(8)})",
    ])


def statement(rng: random.Random, is_cpp: bool) -> str:
    """It changes u or v, and reads no memory that it did not write."""
    x, y = (f"((int64_t) {expression(rng, rng.randrange(2), ('a', 'b', 'u', 'v'))})" for _ in range(2))
    to, kind = rng.choice("uv"), rng.choice(TYPES)
    small, other = (rng.choice([f"((uint64_t) {value} % {rng.randint(2, 8)})", f"({value} & 7)", "(b - 1)"]) for value in (x, y))
    size, rows = (rng.choice([f"(1 + {value})", "(a + 6)", "b", "(2 * b)", "4"]) for value in (small, other))
    plain = [
        f"{to} = {expression(rng, 3, ('a', 'b', 'u', 'v'))};",
        f"if ({x} < {y}) {to} += {y};",
        f"if ({x} > 3 {rng.choice(['&&', '||'])} {y} % 2) u = v; else v = {x};",
        f"switch ({x} % 5) {{ case 0: u++; case 1: v--; break; case -2: case 3: {to} = {y}; break; default: {to} *= 2; }}",
        f"kept = {y}; {to} = ({kind}) {x} {rng.choice('/%')} ({kind}) kept;",  # clang folds two constants to no value
        f"for (int i = 0; i < (int) {small}; i++) {to} += i * {y};",
        f"{{ uint8_t n = {x}; int steps = 0; while (n > b) {{ n /= 2; steps++; }} {to} = steps; }}",
        f"{{ {kind} t[8] = {{1, 2, 3, 4, 5, 6, 7, 8}}; t[{small}] = {y}; {to} = t[{other}]; }}",
        f"{{ union {{ int64_t whole; {kind} part[8 / sizeof({kind})]; }} w = {{{x}}}; w.part[0] = {y}; {to} = w.whole; }}",
        f"{{ struct {{ unsigned low : 3; int middle : 7; }} f = {{1, 2}}; f.middle = {x}; f.low = {y}; {to} = f.middle + f.low; }}",
        f"{{ struct pair p = make_pair({x}, {y}), q = p; {to} = q.low - q.middle; }}",
        f"{{ struct wide w = {{{{0, {x}, {y}, 1}}}}; memmove(w.at + {rng.randint(1, 2)}, w.at + 1, {rng.choice([3, 8, 12])}); {to} = third(w); }}",
        f"{{ char t[16] = {{0}}; memset(t, {x}, {small}); {to} = t[{rng.randrange(8)}]; }}",
        f"{{ int64_t * p = (int64_t *) calloc(2, 8); p[1] = {x}; p = (int64_t *) realloc(p, 4096 + {small}); {to} = p[1] + p[0]; free(p); }}",
        f"{{ int32_t t[16], * p = t + {small}; {to} = p + 3 - (t + {other}); }}",
        f"{{ int64_t * p = {x} & 1 ? &u : &v; *p += {y}; }}",
        f"{{ kept = {x}; {to} = ({y} & 2 ? twice : negated)(kept); }}",
        f"{to} = {rng.choice([f'second(2, {x}, {y})', f'common({small}, b)', f'llabs((int32_t) {x})', f'__builtin_popcountll({x})', f'__builtin_bswap16({x})'])};",
        f"{to} = {rng.choice(['ceil', 'floor', 'lround'])}((int16_t) {x} / {rng.choice(['4.0', '(double) b'])});",
        f'{{ char t[32]; snprintf(t, sizeof t, "%d", (int) {x}); {to} = {rng.choice(["strlen(t)", "atoi(t)", "t[0]"])}; }}',
        f"{{ int t[] = {{(int16_t) {x}, 4, (int16_t) {y}}}; qsort(t, 3, sizeof *t, order); {to} = t[1]; }}",
        f"{to} = ggml_mul_mat(ctx, matrix({size}, 2), matrix({rng.choice([size, rows])}, {rows}))->ne[1];",
        f"{to} = ggml_{rng.choice(['add', 'repeat'])}(ctx, matrix({size}, 4), matrix({rows}, 4))->nb[1];",
        f"{to} = ggml_reshape_2d(ctx, matrix({size}, {rows}), {size} * {rows} / 2, 2)->ne[0];",
        f"{to} = ggml_nbytes(ggml_view_2d(ctx, matrix({size}, 4), {rows}, 2, 4 * {size}, 4 * {small}));",
        f"{to} = ggml_is_contiguous(ggml_permute(ctx, ggml_concat(ctx, matrix({size}, {rows}), matrix(1, {rows}), 0), {rng.choice(['1, 0, 2', '0, 2, 1'])}, 3));",
    ]
    with_classes = [
        f"{{ std::vector<int64_t> t({small}, {y}); t.push_back(u); {to} = {rng.choice(['t.size()', 't.front()', 't.back()'])}; }}",
        f"{{ std::vector<int> t({size}); t.resize({rows}, 5); {to} = t.size() + t.back(); }}",
        f"{{ std::vector<bool> t(9); t[{small}] = true; {to} = t[{other}]; }}",
        f"{{ std::map<int64_t, int> m = {{{{1, 2}}, {{5, 7}}}}; m[{x}] += 3; {to} = m.size() + m.begin()->second; }}",
        f"{{ std::string s = std::to_string((int16_t) {x}) + std::string({small}, 'x'); {to} = s.size() + s[0]; }}",
        f"{to} = std::{rng.choice(['min', 'max'])}<int64_t>({x}, {y});",
        f"{to} = std::max<int64_t>(std::min<int64_t>({x}, std::max<int64_t>({y}, 3)), {rng.choice(['-2', to, y])});",
        f"{{ std::function<int64_t(int64_t)> f = [=](int64_t z) {{ return z - {x}; }}; {to} = f({y}); }}",
        f"{{ base one; heir another; {to} = ({x} > 2 ? &one : &another)->of({y}); }}",
        f"try {{ if ({x} & 1) throw {y}; {to} = std::vector<int>(3, 9).at({small}); }} catch (int64_t z) {{ {to} = z; }} catch (...) {{ {to} = -1; }}",
        f"{{ auto p = std::make_shared<std::pair<int64_t, {kind}>>({x}, {y}); std::swap(p->first, {to}); {to} += p->second; }}",
    ]
    return rng.choice(with_classes if is_cpp and rng.random() < 0.5 else plain)


def function(rng: random.Random, name: str, is_cpp: bool) -> str:
    """On one line."""
    body = " ".join(statement(rng, is_cpp) for _ in range(rng.randint(1, 4)))
    test = rng.choice(["u == v", "u > v", f"(u + v) % {rng.randint(2, 9)} == 1", f"u - v == {rng.randint(-3, 9)}", f"(u ^ v) & {1 << rng.randrange(9)}", "(uint32_t) u < (uint32_t) v"])
    return f"static void {name}(int64_t a, int64_t b) {{ int64_t u = a, v = b; {body} if ({test}) abort(); }}"
