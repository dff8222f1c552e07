#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

namespace tracklens {

/// SplitMix64 with distributions of our own, as those of the standard library differ from one to the next.
/// Draw only once in an expression, or in a braced list: C++ leaves the order of operands and arguments open.
class Random {
public:
    explicit Random(std::uint64_t seed) : m_state(mix(seed)) {}

    /// An independent stream. This one is not advanced.
    Random branch(std::uint64_t number) const { return Random(m_state ^ mix(number + increment)); }

    /// Within (0, 1), without the ends.
    double uniform() { return (static_cast<double>(mix(m_state += increment) >> 12) + 0.5) * 0x1p-52; }
    double uniform(double low, double high) { return low + (high - low) * uniform(); }
    double azimuth() { return uniform(-std::numbers::pi, std::numbers::pi); }
    bool chance(double probability) { return uniform() < probability; }
    int sign() { return chance(0.5) ? 1 : -1; }

    double normal() {
        const double radius = std::sqrt(-2 * std::log(uniform()));
        return radius * std::cos(azimuth());
    }

    /// The sum of `shape` exponentials of mean 1.
    double gamma(int shape) {
        double product = 1;
        for (int i = 0; i < shape; ++i)
            product *= uniform();
        return -std::log(product);
    }

    /// Takes about `mean` draws.
    int poisson(double mean) {
        int count = -1;
        for (double time = 0; time <= mean; ++count)
            time += gamma(1);
        return count;
    }

private:
    static constexpr std::uint64_t increment = 0x9e3779b97f4a7c15;

    static constexpr std::uint64_t mix(std::uint64_t bits) {
        bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
        return bits ^ bits >> 31;
    }

    std::uint64_t m_state;
};

} // namespace tracklens
