// Metal is a dialect of C++, and Apple's compiler runs only on macOS. With these declarations any C++
// compiler checks the names and types of a translated shader. When naga starts to use more of Metal's
// library, declare that here too.

#define kernel
#define device
#define thread
#define threadgroup
#define constant const

namespace metal {

using uint = unsigned;

// A part of a vector's constructor is a scalar or a shorter vector.
template <class Part> constexpr int width = 1;
template <class T, int N> struct vec;
template <class T, int N> constexpr int width<vec<T, N>> = N;

template <class T, int N> struct Lanes;
template <class T> struct Lanes<T, 2> { T x, y; };
template <class T> struct Lanes<T, 3> { T x, y, z, padding; };
template <class T> struct Lanes<T, 4> { T x, y, z, w; };

#define BINARY(Result, op) friend vec<Result, N> operator op(vec, vec) { return {}; }

template <class T, int N> struct vec : Lanes<T, N> {
  vec() = default;
  vec(T);
  template <class Other> explicit vec(vec<Other, N>);
  template <class... Parts> requires(sizeof...(Parts) > 1 && (width<Parts> + ...) == N) vec(Parts...);

  T& operator[](uint);
  const T& operator[](uint) const;
  // judges.js writes v.zx as v.swizzle<2, 2>(): its length, and its last lane in the order x, y, z, w.
  template <int Length, int Last> requires(Last < N) vec<T, Length> swizzle() const;

  vec& operator-=(vec);
  vec operator-() const;
  vec operator~() const;
  vec<bool, N> operator!() const;
  BINARY(T, +) BINARY(T, -) BINARY(T, *) BINARY(T, /) BINARY(T, %)
  BINARY(T, &) BINARY(T, |) BINARY(T, ^) BINARY(T, <<) BINARY(T, >>)
  BINARY(bool, ==) BINARY(bool, !=) BINARY(bool, <) BINARY(bool, <=) BINARY(bool, >) BINARY(bool, >=)
  BINARY(bool, &&) BINARY(bool, ||)
};

// How a struct holds a vector of three that another member follows closely. It has no lanes by name.
template <class T> struct packed3 {
  packed3() = default;
  packed3(vec<T, 3>);
  operator vec<T, 3>() const;
  T& operator[](uint);
  const T& operator[](uint) const;
  T lanes[3];
};
using packed_uint3 = packed3<uint>;
using packed_float3 = packed3<float>;

// Only the first argument decides the type, and a scalar may stand for a vector after it.
template <class T> struct Identity { using Type = T; };
template <class T> using Same = typename Identity<T>::Type;

struct half { short bits; operator float() const; };

#define VECTORS(T) using T##2 = vec<T, 2>; using T##3 = vec<T, 3>; using T##4 = vec<T, 4>;
VECTORS(bool) VECTORS(int) VECTORS(uint) VECTORS(float) VECTORS(half)

#define UNARY(name) template <class T> T name(T);
UNARY(abs) UNARY(rint) UNARY(floor) UNARY(trunc) UNARY(sqrt) UNARY(rsqrt) UNARY(exp) UNARY(log) UNARY(exp2) UNARY(log2)
UNARY(clz) UNARY(ctz) UNARY(popcount) UNARY(reverse_bits)
template <class T> T min(T, Same<T>);
template <class T> T max(T, Same<T>);
template <class T> T clamp(T, Same<T>, Same<T>);
template <class T> T fma(T, T, T);
template <class T> T extract_bits(T, uint, uint);
template <int N> float dot(vec<float, N>, vec<float, N>);
template <int N> bool all(vec<bool, N>);
template <int N> bool any(vec<bool, N>);
template <class T> T select(T, Same<T>, bool);
template <class T, int N> vec<T, N> select(vec<T, N>, Same<vec<T, N>>, vec<bool, N>);

enum class mem_flags { mem_device, mem_threadgroup };
void threadgroup_barrier(mem_flags);

struct atomic_uint { uint bits; };
enum memory_order { memory_order_relaxed };
uint atomic_load_explicit(const atomic_uint*, memory_order);
void atomic_store_explicit(atomic_uint*, uint, memory_order);
uint atomic_exchange_explicit(atomic_uint*, uint, memory_order);
#define ATOMIC(name) uint atomic_fetch_##name##_explicit(atomic_uint*, uint, memory_order);
ATOMIC(add) ATOMIC(and) ATOMIC(or) ATOMIC(max)

}  // namespace metal

// Metal has the vector types outside its namespace too.
#define GLOBAL(T) using metal::T##2, metal::T##3, metal::T##4;
GLOBAL(bool) GLOBAL(int) GLOBAL(uint) GLOBAL(float) GLOBAL(half)
using packed_char4 = metal::vec<signed char, 4>;
template <class To, class From> requires(sizeof(To) == sizeof(From)) To as_type(From);
