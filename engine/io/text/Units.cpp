#include "engine/io/text/Units.h"

#include "engine/io/text/Strings.h"

namespace tracklens {

std::optional<double> unitSize(std::string_view unit, Dimension dimension) {
    using enum Dimension;
    static constexpr struct {
        std::string_view name;
        Dimension dimension;
        double size;
    } units[] = {
        {"um", Length, 1e-4},
        {"µm", Length, 1e-4},
        {"μm", Length, 1e-4},
        {"mm", Length, cmPerMm},
        {"cm", Length, 1},
        {"m", Length, 100},
        {"mev", Momentum, 1e-3},
        {"mev/c", Momentum, 1e-3},
        {"gev", Momentum, 1},
        {"gev/c", Momentum, 1},
        {"t", FluxDensity, 1},
        {"tesla", FluxDensity, 1},
        {"mt", FluxDensity, 1e-3},
        {"gauss", FluxDensity, 1e-4},
        {"g", FluxDensity, 1e-4},
        {"kg", FluxDensity, 0.1},
        {"kgauss", FluxDensity, 0.1},
    };
    const std::string name = lowerCased(unit);
    for (const auto& known : units) {
        if (known.name == name && known.dimension == dimension)
            return known.size;
    }
    return std::nullopt;
}

} // namespace tracklens
