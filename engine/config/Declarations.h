#pragma once

// The means by which the rows of the parameter table are written.

#include "engine/config/ParameterTable.h"

#include <type_traits>

namespace tracklens::declarations {

inline std::size_t offsetIn(const Parameters& parameters, const void* member) {
    return reinterpret_cast<std::uintptr_t>(member) - reinterpret_cast<std::uintptr_t>(&parameters);
}

/// How a parameter is called and listed; see ParameterSpec.
struct Name {
    std::string_view key;
    std::string_view title;
    std::vector<std::string_view> switches = {};
    bool isMain = false;
};

/// Makes the specs of one stage from their members in Parameters.
class Declarations {
public:
    std::vector<ParameterSpec> specs;
    Stage stage = Stage::Cells;

    template <class Member>
    ParameterSpec& number(const Name& name, Member member, double byDefault, std::string_view unit,
                          ParameterRange range, std::string_view help) {
        using Type = std::remove_cvref_t<decltype(member(std::declval<Parameters&>()))>;
        ParameterSpec& spec = add(name, unit, range, help);
        spec.type = std::is_same_v<Type, bool>  ? ParameterType::Bool
                    : std::is_same_v<Type, int> ? ParameterType::Integer
                                                : ParameterType::Real;
        spec.defaultValue = [byDefault](const Detector&) { return ParameterValue{byDefault}; };
        spec.get = [member](const Parameters& p) { return ParameterValue{static_cast<double>(member(p))}; };
        spec.set = [member](Parameters& p, const ParameterValue& value) { member(p) = static_cast<Type>(value[0]); };
        spec.offset = offsetIn(m_example, &member(m_example));
        return spec;
    }

    template <class Member>
    ParameterSpec& flag(const Name& name, Member member, bool byDefault, std::string_view help) {
        return number(name, member, byDefault ? 1 : 0, "", {0, 1}, help);
    }

    template <class Member>
    ParameterSpec& list(const Name& name, Member member, ParameterShape shape,
                        std::function<ParameterValue(const Detector&)> byDefault, std::string_view unit,
                        ParameterRange range, std::string_view help) {
        ParameterSpec& spec = add(name, unit, range, help);
        spec.shape = shape;
        spec.defaultValue = std::move(byDefault);
        spec.get = [member](const Parameters& p) { return member(p); };
        spec.set = [member](Parameters& p, const ParameterValue& value) { member(p) = value; };
        spec.offset = offsetIn(m_example, &member(m_example));
        return spec;
    }

    /// One flag for each layer pair.
    template <class Member>
    ParameterSpec& flags(const Name& name, Member member, std::function<ParameterValue(const Detector&)> byDefault,
                         std::string_view help) {
        ParameterSpec& spec = list(name, member, ParameterShape::PerPair, std::move(byDefault), "", {0, 1}, help);
        spec.type = ParameterType::Bool;
        return spec;
    }

    /// Exactly one clusterer is on: turning one on turns the others off, and turning it off picks the next.
    void clusterer(const Name& name, Clusterer which, Clusterer next, std::string_view help) {
        ParameterSpec& spec = add(name, "", {0, 1}, help);
        spec.type = ParameterType::Bool;
        spec.defaultValue = [which](const Detector&) { return ParameterValue{which == Clusterer::Density ? 1. : 0.}; };
        spec.get = [which](const Parameters& p) { return ParameterValue{p.vertex.clusterer == which ? 1. : 0.}; };
        spec.set = [which, next](Parameters& p, const ParameterValue& value) {
            if (value[0] != 0)
                p.vertex.clusterer = which;
            else if (p.vertex.clusterer == which)
                p.vertex.clusterer = next;
        };
    }

private:
    ParameterSpec& add(const Name& name, std::string_view unit, ParameterRange range, std::string_view help) {
        ParameterSpec& spec = specs.emplace_back();
        spec.key = name.key;
        spec.title = name.title;
        spec.switches = name.switches;
        spec.isMain = name.isMain;
        spec.unit = unit;
        spec.range = range;
        spec.help = help;
        spec.group = spec.firstStage = stage;
        return spec;
    }

    Parameters m_example;
};

#define TL_AT(member) ([](auto& parameters) -> auto& { return parameters.member; })

inline constexpr bool logarithmic = true;
inline constexpr bool mainCut = true;

void declareVertices(Declarations& d);

} // namespace tracklens::declarations
