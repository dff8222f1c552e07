#include "engine/io/event/ParticleIds.h"

#include <algorithm>

namespace tracklens {
namespace {

/// One real id in five ends in a zero, so this many in a row do so once in 400,000 files.
constexpr std::size_t convincingCount = 8;

constexpr struct {
    std::string_view name;
    unsigned bits;
} barcodeParts[] = {{"particle_id_pv", 12},
                    {"particle_id_sv", 12},
                    {"particle_id_part", 16},
                    {"particle_id_gen", 8},
                    {"particle_id_subpart", 16}};

} // namespace

std::optional<ParticleIds> ParticleIds::find(const Table& table) {
    return table.find(names) ? std::optional(require(table)) : std::nullopt;
}

ParticleIds ParticleIds::require(const Table& table) {
    ParticleIds ids;
    if (table.find({"particle_id"}) || !table.find({barcodeParts[0].name})) {
        ids.m_columns = {table.require({"particle_id"})};
    } else {
        for (const auto& part : barcodeParts)
            ids.m_columns.push_back(table.require({part.name}));
    }
    return ids;
}

std::uint64_t ParticleIds::read(const Table& table) {
    std::uint64_t id = 0;
    if (m_columns.size() > 1) {
        std::uint64_t hash = 0;
        bool fits = true;
        for (std::size_t i = 0; i < m_columns.size(); ++i) {
            const std::uint64_t part = table.bits(m_columns[i]);
            fits &= part >> barcodeParts[i].bits == 0;
            id = id << barcodeParts[i].bits | part;
            hash = (hash ^ part) * 0x9e3779b97f4a7c15; // 2⁶⁴ over the golden ratio
            hash ^= hash >> 29;
        }
        return fits ? id : table.bits(m_columns[0]) << 52 | hash >> 12;
    }
    id = table.filled(m_columns[0]) ? table.bits(m_columns[0]) : none;
    if (id == none)
        return none;
    std::uint64_t lostFactor = 1;
    for (std::uint64_t excess = id / 1'000'000'000'000'000; excess > 0; excess /= 10)
        lostFactor *= 10;
    if (id % lostFactor != 0) {
        m_sawAllDigits = true;
    } else if (lostFactor > 1 && m_roundIds.size() < convincingCount && std::ranges::count(m_roundIds, id) == 0) {
        if (m_roundIds.empty())
            m_firstRoundLine = table.line();
        m_roundIds.push_back(id);
    }
    return id;
}

void ParticleIds::checkNotRounded(const Table& table) const {
    if (!m_sawAllDigits && m_roundIds.size() == convincingCount)
        failAt(table.origin(), m_firstRoundLine, "particle_id = ", m_roundIds[0],
               " and all others end in zeros after 15 digits, so a spreadsheet has rounded them; import and save "
               "the column as text");
}

} // namespace tracklens
