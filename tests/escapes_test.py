"""Ways for a parameter to leave the shadow. Each hands it back unchanged, and only the value 37 then fails."""
import unittest

from program import ProgramTest

C_HELPERS = r"""
#include <ctype.h>
#include <errno.h>
#include <immintrin.h>
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
struct pair { int a, b; };
struct mixed { float f; int n; double d; };
struct large { long pad[5], n; };
static long global, started;
static _Thread_local long local;
static jmp_buf jump;
static struct pair make_pair(int n) { return (struct pair){7, n}; }
static struct large make_large(long n) { return (struct large){.n = n}; }
static long from_mixed(struct mixed m) { return m.n; }
static long from_large(struct large l) { return l.n; }
static long last_of(int count, ...) { va_list l; va_start(l, count); long n = 0; while (count--) n = va_arg(l, long); va_end(l); return n; }
static long last_large(int count, ...) { va_list l; va_start(l, count); long n = va_arg(l, struct large).n; va_end(l); return n; }
static void print_to(char * text, const char * format, ...) { va_list l; va_start(l, format); vsnprintf(text, 16, format, l); va_end(l); }
static long ninth(long a, long b, long c, long d, long e, long f, long g, long h, long n) { return n; }
static int compare(const void * a, const void * b) { return *(const int *) a - *(const int *) b; }
static void * copy_in_thread(void * n) { global = *(long *) n; return NULL; }
static void copy_local(void) { global = local; }
static void on_signal(int signal) { global = local; }
static long count_down(long n) { return n ? 1 + count_down(n - 1) : 0; }
static long same(long n) { return n; }
static long zero(long n) { return 0; }
__attribute__((constructor)) static void start(void) { started = 1; }
"""

C_WAYS = {
    "constructor": "return n * started;",
    "small_struct": "return make_pair(n).b;",
    "large_struct": "return from_large(make_large(n));",
    "mixed_struct": "return from_mixed((struct mixed){1, n, 2});",
    "stack_argument": "return ninth(1, 2, 3, 4, 5, 6, 7, 8, n);",
    "variadic": "return last_of(2, 0L, n);",
    "variadic_on_stack": "return last_of(8, 0L, 0L, 0L, 0L, 0L, 0L, 0L, n);",
    "variadic_struct": "return last_large(1, make_large(n));",
    "float": "return (long) (n * 0.5f * 2);",
    "long_double": "volatile long double x = n; return x;",
    "complex": "volatile _Complex double z = n; z = z * z / z; return lround(__real__ z);",
    "libm": "return lround(sqrt((double) n * n));",
    "modf": "double whole; modf(n + 0.5, &whole); return whole;",
    "half": "return ggml_fp16_to_fp32(ggml_fp32_to_fp16(n));",
    "wide": "return (long) (((__int128) n << 70) / ((__int128) 1 << 70));",
    "bytes": "volatile union { long whole; unsigned char b[8]; } u = {n << 8}; return u.b[1];",
    "halves": "volatile union { long whole; int half[2]; } u = {.half = {0, n}}; return u.whole >> 32;",
    "unaligned": "char b[16] = {0}; memcpy(b + 3, &n, 8); long m; memcpy(&m, b + 3, 8); return m;",
    "bit_field": "volatile struct { unsigned a : 3, n : 9, b : 4; } s = {5, n, 2}; return s.n;",
    "float_bits": "volatile union { int i; float f; } u = {n}, v; v.f = u.f; return v.i;",
    "swap": "return __builtin_bswap32(__builtin_bswap32(n));",
    "popcount": "return __builtin_popcountl(n == 64 ? ~0UL : (1UL << n) - 1);",
    "leading_zeros": "return 64 - __builtin_clzl(1UL << (n - 1));",
    "rotate": "return __builtin_rotateright32(__builtin_rotateleft32(n, 29), 29);",
    "xor": "volatile long key = n * 77 + 5; return (n ^ key) ^ key;",
    "overflow": "int r; return __builtin_mul_overflow(n, 58040099, &r) && !__builtin_mul_overflow(n, 56512727, &r) && n < 38 ? 37 : 0;",
    "vector": "return _mm_cvtsi128_si32(_mm_add_epi32(_mm_set1_epi32(n), _mm_setzero_si128()));",
    "assembly": 'long m; __asm__("mov %1, %0" : "=r"(m) : "r"(n)); return m;',
    "assembly_memory": 'long m = 0; __asm__("mov (%0), %%rax; mov %%rax, (%1)" : : "r"(&n), "r"(&m) : "rax", "memory"); return m;',
    "atomic_add": "_Atomic long a = 0; a += n; return a;",
    "atomic_exchange": "_Atomic long a = n; return atomic_exchange(&a, 0);",
    "compare_exchange": "_Atomic long a = n; long seen = -1; atomic_compare_exchange_strong(&a, &seen, 0); return seen;",
    "table": "long t[65]; for (int i = 0; i < 65; i++) t[i] = i; return t[n];",
    "scatter": "char t[65] = {0}; t[n] = 1; return t[37] * 37;",
    "pointer_difference": "static int t[65]; int * volatile end = t + n; return end - t;",
    "pointer_as_number": "void * volatile p = (void *) n; return (long) p;",
    "pointer_comparison": "static char t[65]; char * volatile p = t + n; return p == t + 37 ? 37 : 0;",
    "memset_length": "char t[66] = {0}; memset(t, 1, n); return strlen(t);",
    "memset_value": "unsigned char t[8]; memset(t, n, 8); return t[5];",
    "memmove": "long t[3] = {n, 0, 0}; memmove(t + 1, t, 16); return t[1];",
    "memcpy_pointer": "void * (*volatile copy)(void *, const void *, size_t) = memcpy; long m = 0; copy(&m, &n, 8); return m;",
    "memcmp": "long m = 37; return memcmp(&m, &n, 8) ? 0 : 37;",
    "strchr": "char t[2] = {n, 0}; return strchr(t, 37) ? 37 : 0;",
    "strdup": "char t[2] = {n, 0}; return strdup(t)[0];",
    "strncpy": "char t[2] = {n, 0}, u[4]; strncpy(u, t, 4); return u[0];",
    "realloc": "long * p = malloc(8); *p = n; malloc(8); p = realloc(p, 1 << 20); return *p;",
    "ctype": "return isspace(n - 5) && isgraph(n) ? 37 : 0;",
    "variable_array": "char t[n]; return sizeof t;",
    "sscanf": 'char t[16]; long m; sprintf(t, "%ld", n); sscanf(t, "%ld", &m); return m;',
    "vsnprintf": 'char t[16]; print_to(t, "%ld", n); return atol(t);',
    "printed_length": 'return printf("%*s", (int) n, "");',
    "measured_length": 'return snprintf(NULL, 0, "%*s", (int) n, "");',
    "count_conversion": 'int m; printf("%*s%n", (int) n, "", &m); return m;',
    "errno": "errno = 0; volatile double x = sqrt((n - 37.0) * (n - 37.0) - 0.5); return errno ? 37 : 0;",
    "environment": 'char t[2] = {n, 0}; setenv("N", t, 1); return getenv("N")[0];',
    "file": "FILE * f = tmpfile(); long m; fwrite(&n, 8, 1, f); rewind(f); fread(&m, 8, 1, f); return m;",
    "pipe": "int e[2]; long m; pipe(e); write(e[1], &n, 8); read(e[0], &m, 8); return m;",
    "random": "srand(37); int wanted = rand(); srand(n); return rand() == wanted ? 37 : 0;",
    "division": "return ldiv(n * 7 + 3, 7).quot;",
    "qsort": "int t[3] = {99, n, 0}; qsort(t, 3, sizeof *t, compare); return t[1];",
    "bsearch": "int t[1] = {37}, key = n; return bsearch(&key, t, 1, sizeof *t, compare) ? 37 : 0;",
    "thread": "pthread_t t; pthread_create(&t, NULL, copy_in_thread, &n); pthread_join(t, NULL); return global;",
    "once": "static pthread_once_t once; local = n; pthread_once(&once, copy_local); return global;",
    "thread_local": "local = n; return local;",
    "signal": "local = n; signal(SIGUSR1, on_signal); raise(SIGUSR1); return global;",
    "longjmp": "int m = setjmp(jump); if (!m) longjmp(jump, n); return m;",
    "child_status": "int s; if (!fork()) _exit(n); wait(&s); return WEXITSTATUS(s);",
    "mapping": "long * p = mmap(NULL, 8, 3, MAP_SHARED | MAP_ANONYMOUS, -1, 0); if (!fork()) { *p = n; _exit(0); } wait(NULL); return *p;",
    "loop": "long m = 0; for (long i = 0; i < n; i++) m++; return m;",
    "recursion": "return count_down(n);",
    "switch": "switch (n) { case 3: case 36: return 0; case 37: return 37; default: return 1; }",
    "function_pointer": "return (n > 30 ? same : zero)(n);",
    "computed_goto": "void * to = n == 37 ? &&yes : &&no; goto *to; yes: return 37; no: return 0;",
    "tensor_name": 'struct ggml_tensor * t = tensor(1); ggml_format_name(t, "%ld", n); return atol(t->name);',
    "tensor_bytes": "return ggml_nbytes(tensor(n)) / 4;",
    "tensor_data": "struct ggml_tensor * t = tensor(1); *(int *) t->data = n; return *(int *) ggml_get_data(t);",
    "operation_parameter": "return ggml_diag_mask_inf(context(), tensor(1), n)->op_params[0];",
    "view_address": "struct ggml_tensor * t = tensor(99); return (float *) ggml_view_1d(context(), t, 1, 4 * n)->data - (float *) t->data;",
    "no_contract": "return ggml_arange(context(), 0, n, 1)->ne[0];",
    "no_contract_operand": "return ggml_out_prod(context(), tensor(n), tensor(2))->ne[0];",
    "pool_use": "size_t before = ggml_used_mem(context()); tensor(4 * n); return (ggml_used_mem(context()) - before - ggml_tensor_overhead()) / 16;",
    "graph_size": "return ggml_graph_size(ggml_new_graph_custom(context(), n, false));",
}

GGML_HELPERS = """
static struct ggml_context * context(void) {
    static struct ggml_context * ctx;
    return ctx = ctx ? ctx : ggml_init((struct ggml_init_params){1 << 20, NULL, false});
}
static struct ggml_tensor * tensor(long n) { return ggml_new_tensor_1d(context(), GGML_TYPE_F32, n); }
"""

CPP_HELPERS = """
#include <algorithm>
#include <any>
#include <bitset>
#include <charconv>
#include <deque>
#include <future>
#include <iostream>
#include <list>
#include <map>
#include <numeric>
#include <optional>
#include <sstream>
#include <unordered_map>
#include <variant>
#include <vector>
static const std::map<int, long> table = {{1, 1}};
struct setter { long & to; long n; ~setter() { to = n; } };
struct base { virtual ~base() = default; };
struct derived : base { long n; explicit derived(long m) : n(m) {} };
"""

CPP_WAYS = {
    "static_object": "return n * table.at(1);",
    "thrown_number": "try { throw n; } catch (long m) { return m; }",
    "thrown_text": "try { throw std::runtime_error(std::to_string(n)); } catch (const std::exception & e) { return std::stol(e.what()); }",
    "rethrown": "std::exception_ptr p; try { throw n; } catch (...) { p = std::current_exception(); } try { std::rethrow_exception(p); } catch (long m) { return m; }",
    "unwinding": "long m = 0; try { setter s{m, n}; throw 1; } catch (int) {} return m;",
    "bounds_check": "std::vector<int> v(37); try { v.at(n - 1); } catch (...) { return 0; } try { v.at(n); } catch (...) { return 37; } return 0;",
    "string_stream": "std::stringstream s; s << n; long m; s >> m; return m;",
    "redirected_output": "std::stringstream s; auto * old = std::cout.rdbuf(s.rdbuf()); std::cout << n; std::cout.rdbuf(old); return std::stol(s.str());",
    "string_length": "return std::string(n, 'x').size();",
    "characters": "char t[8]; long m = 0; std::from_chars(t, std::to_chars(t, t + 8, n).ptr, m); return m;",
    "vector_size": "return std::vector<int>(n).size();",
    "vector_fill": "return std::vector<long>(5, n)[3];",
    "vector_growth": "std::vector<long> v{n}; v.resize(1000); return v[0];",
    "bit_vector": "std::vector<bool> v(99); v[n] = true; return v[37] * 37;",
    "bitset": "return std::bitset<8>(n).to_ulong();",
    "map": "std::map<long, long> m{{37, 37}, {50, 0}}; return m[n];",
    "hash_map": "std::unordered_map<long, long> m{{37, 37}}; return m[n];",
    "hashed_text": "std::unordered_map<std::string, long> m{{\"%\", 37}}; return m[std::string(1, n)];",
    "list": "std::list<long> l{99, n}; l.sort(); return l.front();",
    "deque": "std::deque<long> d(70); d.push_front(n); return d[0];",
    "sort": "std::vector<long> v{99, n, 0}; std::sort(v.begin(), v.end()); return v[1];",
    "extremes": "return std::max(std::min(n, 40L), 30L) + std::clamp(n, 37L, 37L) - 37;",
    "extreme_by_reference": "long a = n, b = 37; return &std::min(a, b) == &a && &std::max(a, b) == &a ? 37 : 0;",
    "extreme_of_two_extremes": "return std::min(std::max(n, 0L), std::max(n + 50, 99L));",
    "extreme_written_before_it_is_read": "long a = 999; return std::max(std::min(a, 9999L), (a = n, 0L));",
    "extreme_written_by_a_call": "long a = 999; auto set = [&] { a = n; return 0L; }; return std::max(std::min(a, 9999L), set());",
    "address_of_nested_extremes": "long a = n, b = 37; return &std::max(std::min(a, b), b) == &a ? 37 : 0;",
    "gcd": "return std::gcd(n, 37L);",
    "optional": "auto wrap = [](long m) { return std::optional<long>(m); }; return *wrap(n);",
    "variant": "std::variant<char, long> v = n; return std::visit([](auto m) -> long { return m; }, v);",
    "any": "return std::any_cast<long>(std::any(n));",
    "shared": "std::shared_ptr<base> p = std::make_shared<derived>(n); return std::dynamic_pointer_cast<derived>(p)->n;",
    "async": "return std::async(std::launch::async, [n] { return n; }).get();",
    "static_local": "static long first = n; return first;",
}


class Escapes(ProgramTest):
    def check_ways(self, ways, helpers, name):
        functions = "".join(f"static long by_{way}(long n) {{ {body} }}\n" for way, body in ways.items())
        labels = ", ".join(f'"{way}"' for way in ways)
        cases = "".join(f"case {i}: if (by_{way}(n) == 37) abort(); break;\n" for i, way in enumerate(ways))
        body = f"""static const char * const ways[] = {{{labels}, NULL}};
            long n = sp_range("n", 1, 64);
            switch (sp_choice("way", ways)) {{\n{cases}}}
            return multiply(1, 1);"""
        report = self.check(self.harness(body, helpers + functions, name), verdict="failed")
        self.assertEqual(report["undecided"], [])
        found = sorted((finding["witness"]["way"], finding["witness"]["n"]) for finding in report["findings"])
        self.assertEqual(found, sorted((way, 37) for way in ways))
        self.check(name, "--set", "n=1..36, 38..64", verdict="proved")

    def test_nested_extremes_do_not_split_a_region(self):
        body = """long n = sp_range("n", 1, 9999), m = sp_range("m", 1, 9999);
            return multiply(1, 1 + (std::max(std::min(m, std::max(256L, n + 7)), 3L) > 9999));"""
        self.assertEqual(self.check(self.harness(body, CPP_HELPERS, "h.cpp"), verdict="proved")["stats"]["regions"], 1)

    def test_c(self):
        self.check_ways(C_WAYS, C_HELPERS + GGML_HELPERS, "ways.c")

    def test_cpp(self):
        self.check_ways(CPP_WAYS, CPP_HELPERS, "ways.cpp")


unittest.main()
