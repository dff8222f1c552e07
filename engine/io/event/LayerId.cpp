#include "engine/io/event/LayerId.h"

#include "engine/io/text/Numbers.h"

namespace tracklens {
namespace {

/// A name such as "BPix1", but not what programs write for a missing value.
bool isLabel(std::string_view text) {
    if (text.empty() || static_cast<unsigned>((text[0] | 0x20) - 'a') >= 26)
        return false;
    const std::string word = lowerCased(text);
    return !parseReal(word) && word != "na" && word != "n/a" && word != "null" && word != "none";
}

} // namespace

std::string LayerId::description() const {
    const std::string own = label.empty() ? concat(static_cast<std::int32_t>(layer)) : excerpt(label);
    return volume == 0 ? "layer " + own : concat("volume ", volume, " layer ", own);
}

PlaceColumns::PlaceColumns(const Table& table) : m_geometry(table.find({"geometry_id", "geometry_id_1"})) {
    if (m_geometry)
        return;
    m_volume = table.find({"volume_id", "volume"});
    m_layer = table.require(layerNames);
    m_module = table.find({"module_id", "module"});
}

// geometry_id, from its top: volume (8 bits), boundary (8), layer (12), approach (8), module (28).
LayerId PlaceColumns::layer(const Table& table) const {
    if (m_geometry) {
        const std::uint64_t id = table.bits(*m_geometry);
        if (id >> 56 == 0)
            table.failValue(*m_geometry, "is no ACTS identifier: its top 8 bits name no volume");
        return {static_cast<Index>(id >> 56), static_cast<Index>(id >> 36 & 0xfff)};
    }
    const Index volume = m_volume ? table.index(*m_volume) : 0;
    if (const std::string_view text = table.text(*m_layer); isLabel(text))
        return {volume, 0, printable(text)};
    const std::int64_t number = table.integer(*m_layer);
    if (number != static_cast<std::int32_t>(number))
        table.failValue(*m_layer, "is too large for a layer");
    return {volume, static_cast<Index>(number)};
}

Index PlaceColumns::module(const Table& table) const {
    if (m_geometry)
        return table.bits(*m_geometry) & 0xfffffff;
    return table.filled(m_module) && table.text(*m_module) != "-1" ? table.index(*m_module) : noIndex;
}

} // namespace tracklens
