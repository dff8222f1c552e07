#include "engine/io/TracksFile.h"

#include "engine/io/text/Numbers.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace tracklens {
namespace {

constexpr std::size_t mostHitsOnTrack = 255;
/// A submission must give every hit a track. So many hits under track 0 are those that are on none.
constexpr std::size_t leastUnassigned = 50;

const Names hitListNames{"hit_ids", "measurements_id", "hits_id"};

std::vector<std::int64_t> parseHitList(const Table& table, const Column& column) {
    std::vector<std::int64_t> ids;
    constexpr std::string_view separators = " \t,;[]";
    const std::string_view text = table.text(column);
    for (std::size_t start = 0; (start = text.find_first_not_of(separators, start)) != std::string_view::npos;) {
        const std::string_view word = text.substr(start, text.find_first_of(separators, start) - start);
        const std::optional<WholeNumber> id = parseWholeNumber(word);
        if (!id || id->digitsLost)
            table.failValue(column, "is not a list of whole numbers");
        ids.push_back(static_cast<std::int64_t>(id->negative ? ~id->magnitude + 1 : id->magnitude));
        start += word.size();
    }
    return ids;
}

/// The columns of our own tracks file.
class FitColumns {
public:
    explicit FitColumns(const Table& table)
        : m_helix{table.find({"charge"}),
                  table.find({"pt"}, Dimension::Momentum, 1),
                  table.find({"eta"}),
                  table.find({"phi"}),
                  table.find({"tip"}, Dimension::Length, 1),
                  table.find({"zip"}, Dimension::Length, 1)},
          m_others{table.find({"chi2_ndof"}),
                   table.find({"sigma_phi"}),
                   table.find({"sigma_tip"}, Dimension::Length, 1),
                   table.find({"sigma_inv_pt"}),
                   table.find({"sigma_cot_theta"}),
                   table.find({"sigma_zip"}, Dimension::Length, 1)} {}

    TrackFit read(Table& table, std::size_t hitCount) const {
        if (!std::ranges::all_of(m_helix, [&](const auto& column) { return table.filled(column); }))
            return {};
        const auto value = [&](const std::optional<Column>& column) {
            return table.filled(column) ? static_cast<float>(table.real(*column)) : 0;
        };
        const auto variance = [&](std::size_t k) { return value(m_others[k]) * value(m_others[k]); };
        if (!(value(m_helix[1]) >= 1e-6))
            table.failValue(*m_helix[1], "is no transverse momentum");
        if (std::abs(value(m_helix[2])) > 20)
            table.failValue(*m_helix[2], "is no pseudorapidity");
        return {{value(m_helix[3]), value(m_helix[4]), std::copysign(1 / value(m_helix[1]), value(m_helix[0])),
                 std::sinh(value(m_helix[2])), value(m_helix[5])},
                {.phi = variance(1),
                 .tip = variance(2),
                 .qOverPt = variance(3),
                 .cotTheta = variance(4),
                 .zip = variance(5)},
                value(m_others[0]),
                static_cast<std::uint32_t>(hitCount)};
    }

private:
    std::array<std::optional<Column>, 6> m_helix;
    std::array<std::optional<Column>, 6> m_others;
};

/// Parameters about the origin, as other frameworks keep them. Those of EDM4hep have no momentum.
class PerigeeColumns {
public:
    explicit PerigeeColumns(const Table& table)
        : m_columns{table.find({"phi"}), table.find({"perigee_tip"}, Dimension::Length, 1), table.find({"cot_theta"}),
                    table.find({"perigee_zip"}, Dimension::Length, 1)},
          m_qOverPt(table.find({"q_over_pt"})), m_curvature(table.find({"curvature"})) {}

    bool exist() const { return m_columns[1].has_value(); }

    TrackFit read(Table& table, std::size_t hitCount) const {
        const auto value = [&](const std::optional<Column>& column) {
            return table.filled(column) ? static_cast<float>(table.real(*column)) : 0;
        };
        if (!std::ranges::all_of(m_columns, [&](const auto& column) { return table.filled(column); }) ||
            (value(m_qOverPt) == 0 && value(m_curvature) == 0))
            return {};
        return {{value(m_columns[0]), value(m_columns[1]), value(m_qOverPt), value(m_columns[2]), value(m_columns[3]),
                 value(m_curvature)},
                {},
                0,
                static_cast<std::uint32_t>(hitCount)};
    }

private:
    std::array<std::optional<Column>, 4> m_columns;
    std::optional<Column> m_qOverPt;
    std::optional<Column> m_curvature; ///< 1/cm
};

void readTrackRows(Table& table, const Column& hits, ListedTracks& listed) {
    listed.idsAreMeasurements = !table.find({"hit_ids"});
    const FitColumns fit(table);
    const PerigeeColumns perigee(table);
    listed.isAboutOrigin = perigee.exist();
    const auto quality = table.find({"quality"});
    const auto vertex = table.find({"vertex"});
    while (table.next()) {
        ListedTrack& track = listed.tracks.emplace_back(ListedTrack{parseHitList(table, hits)});
        if (track.hitIds.size() > mostHitsOnTrack)
            failAt(table.origin(), table.line(), "a track may have at most ", mostHitsOnTrack, " hits");
        track.fit = perigee.exist() ? perigee.read(table, track.hitIds.size()) : fit.read(table, track.hitIds.size());
        if (table.filled(quality)) {
            const auto named = std::ranges::find(allQualities, lowerCased(table.text(*quality)),
                                                 [](Quality each) { return lowerCased(qualityName(each)); });
            if (named == allQualities.end())
                table.failValue(*quality, "is not one of bad, edup, dup, loose, strict, tight and highPurity");
            track.quality = *named;
        }
        if (table.filled(vertex) && table.integer(*vertex) >= 0)
            track.vertex = table.index(*vertex);
    }
}

void readSubmissionRows(Table& table, ListedTracks& listed) {
    const Column hit = table.require({"hit_id"});
    const Column track = table.require({"track_id"});
    std::map<std::uint64_t, std::vector<std::int64_t>> hitsByTrack;
    std::size_t unassigned = 0;
    while (table.next()) {
        const std::optional<WholeNumber> id = parseWholeNumber(table.text(track));
        if (!table.filled(track) || (id && id->negative && id->magnitude > 0))
            ++unassigned;
        else
            hitsByTrack[table.bits(track)].push_back(table.integer(hit));
    }
    for (auto& [id, hits] : hitsByTrack) {
        if (id == 0 && hits.size() >= leastUnassigned)
            unassigned += hits.size();
        else if (hits.size() > mostHitsOnTrack)
            failIn(table.origin(), "the track ", id, " has ", hits.size(),
                   " hits; give hits on no track the id 0 or -1");
        else
            listed.tracks.push_back({std::move(hits)});
    }
    if (unassigned > 0)
        listed.notes.push_back(
            concat(table.origin(), ": the ", unassigned, " hits of track 0 or -1 are taken to be on no track"));
}

} // namespace

ListedTracks parseTracks(std::string_view text, const std::string& origin, const TableOptions& options) {
    const std::optional<Header> header = findHeader(text, origin, {hitListNames});
    if (!header && !findHeader(text, origin, {{"track_id"}}))
        failIn(
            origin,
            "this is no file of tracks: it has neither hit_ids, nor hit_id and track_id, nor ACTS's Measurements_ID");
    Table table(text, origin, header ? std::vector<Names>{hitListNames} : std::vector<Names>{{"hit_id"}, {"track_id"}},
                options);
    table.rowsAtMost(limits::hits, "rows");
    ListedTracks listed{origin};
    if (header)
        readTrackRows(table, table.require(hitListNames), listed);
    else
        readSubmissionRows(table, listed);
    return listed;
}

void addVertices(ListedTracks& listed, std::string_view text, const std::string& origin) {
    Table table(text, origin, {{"z"}});
    const Column z = table.require({"z"}, Dimension::Length, 1);
    const auto sigma = table.find({"sigma_z"}, Dimension::Length, 1);
    const auto [chi2, sum, ndof] = std::array{table.find({"chi2"}), table.find({"sum_pt2"}), table.find({"ndof"})};
    const auto value = [&](const auto& column) {
        return table.filled(column) ? static_cast<float>(table.real(*column)) : NAN;
    };
    const auto numbers = table.find({"vertex"});
    std::map<Index, Vertex> byNumber;
    while (table.next()) {
        const Vertex vertex{table.length(z), value(sigma), value(chi2), value(sum),
                            table.filled(ndof) ? table.index(*ndof) : noIndex};
        if (!numbers)
            byNumber.emplace(static_cast<Index>(byNumber.size()), vertex);
        else if (!byNumber.emplace(table.index(*numbers), vertex).second)
            table.failValue(*numbers, "is the number of an earlier vertex too");
    }
    std::vector<Vertex>& vertices = listed.vertices.emplace();
    std::map<Index, Index> indexOf{{noIndex, noIndex}};
    for (const auto& [number, vertex] : byNumber) {
        indexOf.emplace(number, static_cast<Index>(vertices.size()));
        vertices.push_back(vertex);
    }
    for (ListedTrack& track : listed.tracks) {
        if (!indexOf.contains(track.vertex))
            failIn(listed.origin, "a track names the vertex ", track.vertex, ", which the vertices file lacks");
        track.vertex = indexOf.at(track.vertex);
    }
}

std::vector<Vertex> parseVertices(std::string_view text, const std::string& origin) {
    ListedTracks listed;
    addVertices(listed, text, origin);
    return listed.vertices.value_or(std::vector<Vertex>());
}

} // namespace tracklens
