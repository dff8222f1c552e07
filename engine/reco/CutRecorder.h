#pragma once

#include "engine/reco/Inspection.h"
#include "engine/reco/Limit.h"

#include <algorithm>
#include <limits>

namespace tracklens {

inline double measuredValue(double value) {
    return value;
}

template <class Real>
double measuredValue(RatioOf<Real> ratio) {
    return ratio.numerator == 0 ? 0 : double{ratio.numerator} / ratio.denominator;
}

template <class Real>
double measuredValue(RootRatioOf<Real> ratio) {
    return std::sqrt(measuredValue(RatioOf<Real>{ratio.numerator, ratio.denominator}));
}

inline double measuredValue(Chi2Of<float> chi2) {
    return measuredValue(RatioOf<double>{square(double{chi2.difference}), chi2.variance});
}

template <class Value>
double measuredValue(LargerOf<Value> values) {
    return std::max(measuredValue(values.first), measuredValue(values.second));
}

/// The visitor of explanations and histograms: it keeps each cut that applies, with its measured value.
class CutRecorder {
public:
    std::vector<CutCheck> checks;

    template <class AnyLimit, class Value>
    void atMost(const AnyLimit& limit, Value value, const char* what, bool applies = true) {
        if (applies)
            record(limit, what, measuredValue(value), true, isAtMost(value, limit.value));
    }

    template <class AnyLimit, class Value>
    void atLeast(const AnyLimit& limit, Value value, const char* what, bool applies = true) {
        if (applies)
            record(limit, what, measuredValue(value), false, isAtLeast(value, limit.value));
    }

    template <class AnyLimit, class Value>
    void below(const AnyLimit& limit, Value value, const char* what) {
        record(limit, what, measuredValue(value), true, !isAtLeast(value, limit.value));
    }

private:
    template <class AnyLimit>
    void record(const AnyLimit& limit, const char* what, double value, bool isUpperLimit, bool passed) {
        if (limit.waived)
            return;
        if (std::isnan(value))
            value = (isUpperLimit ? 1 : -1) * std::numeric_limits<double>::infinity();
        checks.reserve(10);
        checks.push_back({limit.key, limit.element, what, value, limit.value, isUpperLimit, passed});
    }
};

} // namespace tracklens
