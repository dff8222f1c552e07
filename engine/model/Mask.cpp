#include "engine/model/Mask.h"

#include "engine/model/Error.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <ranges>
#include <set>

namespace tracklens {
namespace {

// By MaskKind.
constexpr std::array<std::string_view, 6> prefixes{"hit:", "module:", "layer:", "modules:", "region:", "shift:"};
constexpr std::array regionAxes{std::pair("phi", &Mask::phi), std::pair("z", &Mask::z), std::pair("r", &Mask::r)};
constexpr std::array shiftAxes{std::pair("x", &Vector3::x), std::pair("y", &Vector3::y), std::pair("z", &Vector3::z)};

template <class Number>
bool readWhole(std::string_view text, Number& number) {
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    const auto [stop, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
    return problem == std::errc() && stop == text.data() + text.size() && std::isfinite(static_cast<double>(number));
}

template <class Number>
bool readRange(std::string_view text, Number& low, Number& high) {
    const std::size_t dots = text.find("..");
    return dots != std::string_view::npos && readWhole(text.substr(0, dots), low) &&
           readWhole(text.substr(dots + 2), high);
}

/// One NAME=VALUE of a region or a shift.
bool readSetting(std::string_view text, Mask& mask) {
    constexpr float largestShift = 5;  // cm
    constexpr double largestPhi = 3.2; // π, however the user rounds it
    const std::string_view name = text.substr(0, text.find('='));
    const std::string_view value = text.substr(std::min(name.size() + 1, text.size()));
    for (const auto& [axis, member] : regionAxes) {
        MaskRange& range = mask.*member;
        if (mask.kind == MaskKind::Region && name == axis)
            return readRange(value, range.low, range.high) &&
                   (member == &Mask::phi ? std::max(std::abs(range.low), std::abs(range.high)) < largestPhi
                                         : range.low < range.high);
    }
    for (const auto& [axis, member] : shiftAxes) {
        if (mask.kind == MaskKind::Shift && name == axis)
            return readWhole(value, mask.shift.*member) && std::abs(mask.shift.*member) <= largestShift;
    }
    return false;
}

bool readDetails(std::string_view text, Mask& mask) {
    if (mask.kind == MaskKind::Modules)
        return readRange(text, mask.id, mask.lastId) && mask.id <= mask.lastId;
    if (mask.kind < MaskKind::Layer)
        return readWhole(text, mask.id);
    return !text.empty() && std::ranges::all_of(text | std::views::split(','), [&](const auto& setting) {
        return readSetting({setting.begin(), setting.end()}, mask);
    });
}

std::string shortestText(auto number) {
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.begin(), text.end(), number).ptr};
}

bool isUnder(const Mask& mask, const Hit& hit) {
    const auto within = [](const MaskRange& range, double value) {
        return range.low <= range.high ? value >= range.low && value <= range.high
                                       : value >= range.low || value <= range.high;
    };
    const auto& [x, y, z] = hit.position;
    if (mask.kind == MaskKind::Region)
        return within(mask.phi, std::atan2(y, x)) && within(mask.z, z) && within(mask.r, std::hypot(x, y));
    return mask.kind == MaskKind::Layer || mask.kind == MaskKind::Shift ||
           (hit.module != noIndex && hit.module >= mask.id &&
            hit.module <= (mask.kind == MaskKind::Module ? mask.id : mask.lastId));
}

std::size_t layerNamed(const std::string& name, const Detector& detector) {
    return std::ranges::find(detector.layers, name, &Layer::name) - detector.layers.begin();
}

} // namespace

Mask parseMask(const std::string& text) {
    const auto prefix = std::ranges::find_if(prefixes, [&](std::string_view start) { return text.starts_with(start); });
    const auto require = [&](bool holds) {
        if (!holds && text.starts_with("shift:"))
            throw Error("the shift '" + text.substr(prefix->size()) +
                        "' is not LAYER:x=CM,y=CM,z=CM, with some of the three and at most 5 cm each");
        if (!holds)
            throw Error("the mask '" + text +
                        "' is not hit:ID, hit:EVENT:ID, module:LAYER:ID, modules:LAYER:FIRST..LAST, layer:LAYER, "
                        "or region:LAYER:phi=A..B,z=A..B,r=A..B with some of the three, in rad and cm");
    };
    require(prefix != prefixes.end());
    Mask mask{static_cast<MaskKind>(prefix - prefixes.begin()), text.substr(prefix->size())};
    if (mask.kind != MaskKind::Layer) {
        // The details are the last part, so a name may hold colons.
        const std::size_t colon = text.rfind(':');
        require(readDetails(std::string_view(text).substr(colon + 1), mask));
        mask.owner.resize(colon < prefix->size() ? 0 : colon - prefix->size());
    }
    require(mask.kind == MaskKind::Hit || !mask.owner.empty());
    return mask;
}

std::string maskText(const Mask& mask) {
    std::string text = std::string(prefixes[static_cast<std::size_t>(mask.kind)]) + mask.owner;
    if (mask.kind == MaskKind::Layer)
        return text;
    text += mask.owner.empty() ? "" : ":";
    if (mask.kind < MaskKind::Region)
        return text + std::to_string(mask.id) +
               (mask.kind == MaskKind::Modules ? ".." + std::to_string(mask.lastId) : "");
    const auto add = [&](const char* axis, const std::string& value) {
        text += (text.ends_with(':') ? "" : ",") + (axis + ("=" + value));
    };
    for (const auto& [axis, member] : regionAxes) {
        if (mask.*member != MaskRange())
            add(axis, shortestText((mask.*member).low) + ".." + shortestText((mask.*member).high));
    }
    for (const auto& [axis, member] : shiftAxes) {
        if (mask.shift.*member != 0 || (member == &Vector3::z && text.ends_with(':')))
            add(axis, shortestText(mask.shift.*member));
    }
    return text;
}

void validate(const std::vector<Mask>& masks, const Detector& detector) {
    for (const Mask& mask : masks) {
        if (mask.kind == MaskKind::Hit || layerNamed(mask.owner, detector) < detector.layers.size())
            continue;
        std::string names;
        for (const Layer& layer : detector.layers)
            names += (names.empty() ? "" : ", ") + layer.name;
        throw Error("the mask " + maskText(mask) + " names no layer of the detector " + detector.name +
                    "; its layers are " + names);
    }
}

Mask maskAround(const Event& event, Index hit, MaskKind kind) {
    if (kind == MaskKind::Hit)
        return {kind, event.name, event.hitIds[hit]};
    const Hit& asRead = withoutMasks(event).hits[hit];
    return {kind, event.detector->layers.at(asRead.layer).name, kind == MaskKind::Module ? asRead.module : 0};
}

std::vector<Index> hitsUnder(const Mask& mask, const Event& event) {
    const auto& hits = withoutMasks(event).hits;
    std::vector<Index> covered;
    if (mask.kind == MaskKind::Hit) {
        const auto place = std::ranges::lower_bound(event.hitIds, mask.id);
        const auto hit = static_cast<Index>(place - event.hitIds.begin());
        const bool exists = place != event.hitIds.end() && *place == mask.id;
        if (exists && hits[hit].layer != noLayer && (mask.owner.empty() || mask.owner == event.name))
            covered.push_back(hit);
        return covered;
    }
    const std::size_t layer = layerNamed(mask.owner, *event.detector);
    for (Index hit = 0; hit < hits.size(); ++hit) {
        if (hits[hit].layer == layer && isUnder(mask, hits[hit]))
            covered.push_back(hit);
    }
    return covered;
}

std::shared_ptr<const Event> withMasks(const std::shared_ptr<const Event>& event, const std::vector<Mask>& masks) {
    validate(masks, *event->detector);
    const std::shared_ptr<const Event>& asRead = event->unmasked ? event->unmasked : event;
    std::shared_ptr<Event> masked;
    const auto changed = [&](Index hit) -> Hit& {
        if (!masked)
            masked = std::make_shared<Event>(*asRead);
        return masked->hits[hit];
    };
    const auto cover = [&](Index hit) { changed(hit).layer = noLayer; };
    // There may be thousands of modules' masks, so they share one pass over the hits.
    std::set<std::pair<std::size_t, std::int64_t>> modules;
    for (const Mask& mask : masks) {
        if (mask.kind == MaskKind::Module) {
            modules.emplace(layerNamed(mask.owner, *asRead->detector), mask.id);
        } else if (mask.kind == MaskKind::Shift) {
            for (const Index hit : hitsUnder(mask, *asRead)) {
                for (const auto& [axis, member] : shiftAxes)
                    changed(hit).position.*member += mask.shift.*member;
            }
        } else {
            std::ranges::for_each(hitsUnder(mask, *asRead), cover);
        }
    }
    for (Index index = 0; !modules.empty() && index < asRead->hits.size(); ++index) {
        if (const Hit& hit = asRead->hits[index]; hit.module != noIndex && modules.contains({hit.layer, hit.module}))
            cover(index);
    }
    if (!masked)
        return asRead;
    masked->unmasked = asRead;
    return masked;
}

} // namespace tracklens
