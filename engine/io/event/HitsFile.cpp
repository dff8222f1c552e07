#include "engine/io/event/HitsFile.h"

#include "engine/io/Limits.h"
#include "engine/io/event/EventRows.h"
#include "engine/io/event/ParticleIds.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace tracklens {
namespace {

/// Numbers the layers in the order in which the file brings them.
class LayerNumbering {
public:
    explicit LayerNumbering(std::vector<LayerId>& ids) : m_ids(ids) {}

    std::uint16_t of(const LayerId& id, const Table& table) {
        if (!m_ids.empty() && m_ids[m_last] == id)
            return m_last;
        const auto [place, isNew] = m_numbers.try_emplace(id, m_ids.size());
        if (isNew)
            m_ids.push_back(id);
        if (id.label.empty() != m_ids[0].label.empty())
            failAt(table.origin(), table.line(), id.description(), " follows ", m_ids[0].description(),
                   "; layers must be all numbers or all names");
        if (m_ids.size() > limits::layerIds)
            failAt(table.origin(), table.line(), "the file names more layers than the limit of ", limits::layerIds);
        return m_last = place->second;
    }

private:
    std::vector<LayerId>& m_ids;
    std::map<LayerId, std::uint16_t> m_numbers;
    std::uint16_t m_last = 0;
};

float readSigma(Table& table, const std::optional<Column>& column) {
    if (!table.filled(column))
        return unknownSigma;
    const float sigma = table.length(*column);
    if (sigma < 0)
        table.failValue(*column, "is negative");
    return sigma;
}

template <class Element>
void permute(std::vector<Element>& list, const std::vector<Index>& order) {
    std::vector<Element> sorted(list.empty() ? 0 : order.size());
    for (std::size_t i = 0; i < sorted.size(); ++i)
        sorted[i] = list[order[i]];
    list = std::move(sorted);
}

bool isAscending(const std::vector<std::int64_t>& ids) {
    return std::ranges::adjacent_find(ids, std::greater_equal()) == ids.end();
}

/// A hit that is listed once for each of its particles keeps the row that ParticleIds::precedence() puts first.
void sortById(HitTable& result, const std::vector<Index>& lines) {
    const std::vector<std::int64_t>& ids = result.ids;
    const auto particleOf = [&](Index row) { return result.particleIds.empty() ? 0 : result.particleIds[row]; };
    std::vector<Index> rows(ids.size());
    std::iota(rows.begin(), rows.end(), 0);
    std::ranges::sort(rows, {},
                      [&](Index row) { return std::tuple(ids[row], ParticleIds::precedence(particleOf(row)), row); });
    std::vector<Index> order;
    for (Index previous = noIndex; const Index row : rows) {
        if (previous == noIndex || ids[row] != ids[previous])
            order.push_back(row);
        else if (particleOf(row) != particleOf(previous) && result.hits[row].position == result.hits[previous].position)
            ++result.sharedHits;
        else
            failAt(result.origin, lines[std::max(row, previous)], "duplicate hit_id ", ids[row], ": line ",
                   lines[std::min(row, previous)], " has it too");
        previous = row;
    }
    permute(result.hits, order);
    permute(result.ids, order);
    permute(result.particleIds, order);
    permute(result.measurements, order);
}

bool hasDuplicates(std::vector<std::int64_t> ids) {
    std::ranges::sort(ids);
    return !isAscending(ids);
}

} // namespace

std::optional<std::size_t> HitTable::indexOf(std::int64_t id) const {
    if (id > 0 && static_cast<std::size_t>(id) <= ids.size() && ids[id - 1] == id)
        return id - 1;
    const auto found = std::ranges::lower_bound(ids, id);
    return found != ids.end() && *found == id ? std::optional<std::size_t>(found - ids.begin()) : std::nullopt;
}

HitTable parseHits(std::string_view text, const std::string& origin, std::optional<double> cmPerUnit, bool withTruth,
                   const TableOptions& options) {
    Table table(text, origin, {{"x", "tx"}, {"y", "ty"}, {"z", "tz"}, PlaceColumns::layerNames}, options);
    const double unit = cmPerUnit.value_or(cmPerMm);
    const bool simulated = !table.find({"x"}, Dimension::Length, unit);
    const VectorColumns position = table.requireVector(simulated ? "t" : "", Dimension::Length, unit);
    const PlaceColumns place(table);
    const auto id = table.find({"hit_id"});
    const auto sigmaU = table.find({"sigma_u"}, Dimension::Length, position[0].scale);
    const auto sigmaV = table.find({"sigma_v"}, Dimension::Length, position[0].scale);
    const auto eighths = table.find({"size_v_eighths"});
    const auto size = eighths ? eighths : table.find({"size_v"});
    OneEvent oneEvent(table, options);
    const auto measurement = withTruth ? table.find({"measurement_id", "measurement_id_1"}) : std::nullopt;
    std::optional<ParticleIds> particle = withTruth ? ParticleIds::find(table) : std::nullopt;

    HitTable result;
    result.origin = origin;
    result.isActs = place.isActs();
    result.hasSizes = size.has_value();
    result.unitStated = cmPerUnit || position[0].unitStated;
    result.cmPerUnit = position[0].scale;
    result.cmPerErrorUnit = sigmaU ? sigmaU->scale : sigmaV ? sigmaV->scale : 0;
    result.hasIds = id.has_value();
    result.renamed = table.renamed();
    const std::size_t expected = table.rowsAtMost(limits::hits, "hits");
    result.hits.reserve(expected);
    result.ids.reserve(expected);
    std::vector<Index> lines;
    LayerNumbering numbering(result.layerIds);
    while (table.next()) {
        oneEvent.check(table);
        Hit& hit = result.hits.emplace_back();
        hit.position = table.position(position);
        hit.layer = numbering.of(place.layer(table), table);
        hit.module = place.module(table);
        hit.sigmaU = readSigma(table, sigmaU);
        hit.sigmaV = readSigma(table, sigmaV);
        if (table.filled(size))
            hit.sizeY = static_cast<std::int16_t>(
                std::lround(std::clamp((eighths ? 1 : 8) * table.real(*size), -1023., 1023.)));
        result.ids.push_back(id ? table.integer(*id) : static_cast<std::int64_t>(result.hits.size()));
        lines.push_back(table.line());
        if (particle)
            result.particleIds.push_back(particle->read(table));
        if (measurement)
            result.measurements.push_back(table.bits(*measurement));
    }
    if (particle)
        particle->checkNotRounded(table);
    result.eventKey = oneEvent.key();
    if (isAscending(result.ids))
        return result;
    if (!withTruth && ParticleIds::find(table) && hasDuplicates(result.ids)) { // only the particles tell why
        result = parseHits(text, origin, cmPerUnit, true, options);
        result.particleIds.clear();
        result.measurements.clear();
        return result;
    }
    sortById(result, lines);
    return result;
}

} // namespace tracklens
