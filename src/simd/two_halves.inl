// Eight lanes from two of the enclosing namespace's F4.

struct F8 {
    F4 low;
    F4 high;

    static F8 splat(float value) { return {F4::splat(value), F4::splat(value)}; }
    static F8 load(const float* values) { return {F4::load(values), F4::load(values + 4)}; }

    static std::array<F8, 3> load_points(const std::byte* const* points) {
        const std::array<F4, 3> a = F4::load_points(points);
        const std::array<F4, 3> b = F4::load_points(points + 4);
        return {{{a[0], b[0]}, {a[1], b[1]}, {a[2], b[2]}}};
    }

    void store(float* values) const {
        low.store(values);
        high.store(values + 4);
    }

    void store_int(int* values) const {
        low.store_int(values);
        high.store_int(values + 4);
    }
};

inline F8 operator+(F8 a, F8 b) { return {a.low + b.low, a.high + b.high}; }
inline F8 operator-(F8 a, F8 b) { return {a.low - b.low, a.high - b.high}; }
inline F8 operator*(F8 a, F8 b) { return {a.low * b.low, a.high * b.high}; }
inline F8 operator/(F8 a, F8 b) { return {a.low / b.low, a.high / b.high}; }
inline F8 abs(F8 a) { return {abs(a.low), abs(a.high)}; }
inline F8 min(F8 a, F8 b) { return {min(a.low, b.low), min(a.high, b.high)}; }
inline F8 max(F8 a, F8 b) { return {max(a.low, b.low), max(a.high, b.high)}; }
inline unsigned less_equal(F8 a, F8 b) { return less_equal(a.low, b.low) | less_equal(a.high, b.high) << 4; }
