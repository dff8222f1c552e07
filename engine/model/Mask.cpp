#include "engine/model/Mask.h"

#include "engine/model/Error.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <set>

namespace tracklens {
namespace {

constexpr std::array<std::string_view, 3> prefixes{"hit:", "module:", "layer:"}; // by MaskKind

std::size_t layerNamed(const std::string& name, const Detector& detector) {
    return std::ranges::find(detector.layers, name, &Layer::name) - detector.layers.begin();
}

} // namespace

Mask parseMask(const std::string& text) {
    const auto require = [&](bool holds) {
        if (!holds)
            throw Error("the mask '" + text + "' is not hit:ID, hit:EVENT:ID, module:LAYER:ID or layer:LAYER");
    };
    const auto prefix = std::ranges::find_if(prefixes, [&](std::string_view start) { return text.starts_with(start); });
    require(prefix != prefixes.end());
    Mask mask{static_cast<MaskKind>(prefix - prefixes.begin()), text.substr(prefix->size())};
    if (mask.kind != MaskKind::Layer) {
        // The id is the last part, so a name may hold colons.
        const std::size_t colon = text.rfind(':');
        const char* end = text.data() + text.size();
        const auto [stop, problem] = std::from_chars(text.data() + colon + 1, end, mask.id);
        require(problem == std::errc() && stop == end);
        mask.owner.resize(colon < prefix->size() ? 0 : colon - prefix->size());
    }
    require(mask.kind == MaskKind::Hit || !mask.owner.empty());
    return mask;
}

std::string maskText(const Mask& mask) {
    const std::string named = std::string(prefixes[static_cast<std::size_t>(mask.kind)]) + mask.owner;
    return mask.kind == MaskKind::Layer ? named : named + (mask.owner.empty() ? "" : ":") + std::to_string(mask.id);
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
        const bool onModule = hits[hit].module != noIndex && hits[hit].module == mask.id;
        if (hits[hit].layer == layer && (mask.kind == MaskKind::Layer || onModule))
            covered.push_back(hit);
    }
    return covered;
}

std::shared_ptr<const Event> withMasks(const std::shared_ptr<const Event>& event, const std::vector<Mask>& masks) {
    validate(masks, *event->detector);
    const std::shared_ptr<const Event>& asRead = event->unmasked ? event->unmasked : event;
    std::shared_ptr<Event> masked;
    const auto cover = [&](Index hit) {
        if (!masked)
            masked = std::make_shared<Event>(*asRead);
        masked->hits[hit].layer = noLayer;
    };
    // There may be thousands of modules' masks, so they share one pass over the hits.
    std::set<std::pair<std::size_t, std::int64_t>> modules;
    for (const Mask& mask : masks) {
        if (mask.kind == MaskKind::Module)
            modules.emplace(layerNamed(mask.owner, *asRead->detector), mask.id);
        else
            std::ranges::for_each(hitsUnder(mask, *asRead), cover);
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
