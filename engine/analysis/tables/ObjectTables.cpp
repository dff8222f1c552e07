#include "engine/analysis/tables/ObjectTables.h"

#include "engine/analysis/Comparison.h"
#include "engine/analysis/Crossings.h"
#include "engine/analysis/Validation.h"
#include "engine/model/Mask.h"

#include <algorithm>
#include <numeric>

namespace tracklens {
namespace {

constexpr double none = NAN;

double orNone(Index index) {
    return index == noIndex ? none : index;
}

std::optional<std::uint64_t> idOrNone(Index id) {
    return id == noIndex ? std::nullopt : std::optional<std::uint64_t>(id);
}

class TableMaker {
public:
    TableMaker(const TableInput& input, TableRows rows)
        : m_input(input), m_event(*input.event), m_result(*input.result), m_truth(input.truth),
          m_matching(input.matching), m_rows(rows) {}

    DataTable make(TableKind kind) {
        constexpr std::array makers{&TableMaker::tracks, &TableMaker::vertices,  &TableMaker::particles,
                                    &TableMaker::hits,   &TableMaker::crossings, &TableMaker::collisions,
                                    &TableMaker::events, &TableMaker::counters};
        static_assert(makers.size() == tableNames.size());
        (this->*makers[static_cast<std::size_t>(kind)])();
        m_table.addNames("event", "Event", ColumnType::Text, {m_event.name}, [](Index) { return 0; });
        m_table.event = m_input.eventIndex;
        return std::move(m_table);
    }

private:
    void setRows(std::size_t count) {
        m_table.objects.resize(count);
        std::iota(m_table.objects.begin(), m_table.objects.end(), 0);
    }

    bool isCounted(Index track) const { return m_result.tracks[track].quality >= m_input.minQuality; }

    void addParticleIds(const auto& particleOf) {
        m_table.addIds("particle_id", "Particle", [&](Index object) {
            const Index particle = m_truth ? particleOf(object) : noIndex;
            return particle == noIndex ? std::nullopt : std::optional(m_event.truth.particles[particle].id);
        });
    }

    double collisionOf(Index particle) const {
        const Index number = particle == noIndex ? 0 : m_event.truth.particles[particle].collision();
        return number == 0 ? none : number;
    }

    /// `layerOf` gives a layer, or past the last the same once more as masked, or noLayer.
    void addLayers(const auto& layerOf) {
        std::vector<std::string> names;
        for (const char* state : {"", ", masked"}) {
            for (const Layer& layer : m_event.detector->layers)
                names.push_back(layer.name + state);
        }
        names.emplace_back("not reconstructed");
        m_table.addNames("layer", "Layer", ColumnType::Text, names,
                         [&](Index object) { return std::min<std::size_t>(layerOf(object), names.size() - 1); });
    }

    void addCylindrical(const auto& positionOf) {
        m_table.addNumbers("z_cm", "z (cm)", 4, [&](Index i) { return positionOf(i).z; });
        m_table.addNumbers("r_cm", "r (cm)", 4, [&](Index i) { return std::hypot(positionOf(i).x, positionOf(i).y); });
        m_table.addNumbers("phi", "φ", 4, [&](Index i) { return std::atan2(positionOf(i).y, positionOf(i).x); });
    }

    void addFitted(const char* key, const char* title, int decimals, float (*of)(const TrackFit&)) {
        m_table.addNumbers(key, title, decimals, [&](Index track) {
            return m_result.tracks[track].fit.valid() ? of(m_result.tracks[track].fit) : NAN;
        });
    }

    void tracks() {
        setRows(m_result.tracks.size());
        if (m_rows != TableRows::All)
            std::erase_if(m_table.objects, [&](Index track) { return !isCounted(track); });
        const std::vector<Track>& all = m_result.tracks;
        std::vector<std::string> qualities(allQualities.size());
        std::ranges::transform(allQualities, qualities.begin(), qualityName);
        m_table.addNumbers("track", "Track", 0, std::identity());
        m_table.addNumbers("vertex", "Vertex", 0, [&](Index i) { return orNone(all[i].vertex); });
        m_table.addNames("quality", "Quality", ColumnType::Category, qualities,
                         [&](Index i) { return static_cast<int>(all[i].quality); });
        addFitted("charge", "q", 0, [](const TrackFit& fit) { return static_cast<float>(fit.helix.charge()); });
        addFitted("pt_gev", "pT (GeV)", 3, [](const TrackFit& fit) { return fit.helix.pt(); });
        addFitted("eta", "η", 3, [](const TrackFit& fit) { return fit.helix.eta(); });
        addFitted("phi", "φ", 3, [](const TrackFit& fit) { return fit.helix.phi; });
        addFitted("tip_cm", "TIP (cm)", 4, [](const TrackFit& fit) { return fit.helix.tip; });
        addFitted("zip_cm", "ZIP (cm)", 4, [](const TrackFit& fit) { return fit.helix.zip; });
        addFitted("chi2_ndof", "χ²/ndof", 2, [](const TrackFit& fit) { return fit.chi2; });
        m_table.addNumbers("hits", "Hits", 0, [&](Index i) { return all[i].hitCount; });
        m_table.addNumbers("layers", "Layers", 0, [&](Index i) { return all[i].layerCount; });
        m_table.addNumbers("score", "Score", 2, [&](Index i) { return all[i].score == unscored ? NAN : all[i].score; });
        trackTruth();
        const std::vector<Index> own = m_input.other
                                           ? compareTracks(*m_input.other->result, m_result, m_input.minQuality).gained
                                           : std::vector<Index>();
        m_table.addFlags("shared", "In both", [&](Index i) {
            return m_input.other && isCounted(i) ? !std::ranges::binary_search(own, i) : none;
        });
        m_table.addFlags("counted", "Counted", [&](Index i) { return isCounted(i); }).isListed = false;
        using Variance = TrackCovariance;
        for (const auto& [key, title, member] : {std::tuple("sigma_phi", "σ(φ)", &Variance::phi),
                                                 {"sigma_tip_cm", "σ(TIP) (cm)", &Variance::tip},
                                                 {"sigma_inv_pt", "σ(q/pT) (1/GeV)", &Variance::qOverPt},
                                                 {"sigma_cot_theta", "σ(cot θ)", &Variance::cotTheta},
                                                 {"sigma_zip_cm", "σ(ZIP) (cm)", &Variance::zip}}) {
            m_table.addNumbers(key, title, 5, [&](Index i) {
                return all[i].fit.covariance.*member > 0 ? std::sqrt(all[i].fit.covariance.*member) : NAN;
            });
        }
        trackResiduals();
        const auto hitIds = [&](Index i) {
            std::string text;
            for (const Index hit : m_result.hitsOf(all[i]))
                (text += text.empty() ? "" : " ") += std::to_string(m_event.hitIds[hit]);
            return text;
        };
        m_table.addTexts("hit_ids", "Hit ids", hitIds).isListed = false;
    }

    void trackTruth() {
        const auto particleOf = [&](Index i) { return m_truth ? m_matching->tracks[i].particle : noIndex; };
        m_table.addNames("truth", "Truth", ColumnType::Category, {"matched", "duplicate", "fake"},
                         [&](Index i) { return m_truth ? static_cast<int>(m_matching->tracks[i].kind) : none; });
        addParticleIds(particleOf);
        m_table.addNumbers("collision", "Collision", 0, [&](Index i) { return collisionOf(particleOf(i)); });
        for (const auto& [key, title, member] : {std::tuple("true_pt_gev", "True pT (GeV)", &ParticleFacts::pt),
                                                 {"true_eta", "True η", &ParticleFacts::eta}}) {
            m_table.addNumbers(key, title, 3, [&](Index i) {
                const bool isKnown = particleOf(i) != noIndex && m_truth->facts(particleOf(i)).pt > 0;
                return isKnown ? m_truth->facts(particleOf(i)).*member : none;
            });
        }
    }

    void trackResiduals() {
        std::vector<std::optional<Validation::FitSample>> samples(m_result.tracks.size());
        for (const Index particle : m_truth ? m_truth->selected() : std::span<const Index>()) {
            if (const Index track = m_matching->trackOfParticle[particle]; track != noIndex)
                samples[track] = fitSampleOf(*m_truth, particle, m_result.tracks[track]);
        }
        for (const FitQuantity& quantity : fitQuantities) {
            const auto k = static_cast<std::size_t>(quantity.parameter);
            m_table.addNumbers(quantity.residualKey(), std::string("Δ") + quantity.residualTitle(), 2,
                               [&](Index i) { return samples[i] ? quantity.scale * samples[i]->residuals[k] : none; });
            m_table.addNumbers(quantity.pullKey(), std::string("Pull of ") + quantity.name, 2,
                               [&](Index i) { return samples[i] ? samples[i]->pulls[k] : none; });
        }
    }

    void vertices() {
        setRows(m_result.vertices.size());
        const std::vector<Vertex>& all = m_result.vertices;
        std::vector<const Collision*> collisions(all.size());
        for (Index k = 0; m_truth && k < m_truth->collisions().size(); ++k) {
            if (m_matching->vertexOfCollision[k] != noIndex)
                collisions[m_matching->vertexOfCollision[k]] = &m_truth->collisions()[k];
        }
        m_table.addNumbers("vertex", "Vertex", 0, std::identity());
        m_table.addNumbers("sum_pt2", "Σ pT² (GeV²)", 1, [&](Index i) { return all[i].sumPt2; });
        m_table.addNumbers("tracks", "Tracks", 0, [&](Index i) { return orNone(all[i].ndof) + 1; });
        m_table.addNumbers("z_cm", "z (cm)", 4, [&](Index i) { return all[i].z; });
        m_table.addNumbers("sigma_z_cm", "σz (cm)", 4, [&](Index i) { return all[i].sigmaZ; });
        m_table.addNumbers("chi2", "χ²", 1, [&](Index i) { return all[i].chi2; });
        m_table.addNumbers("ndof", "ndof", 0, [&](Index i) { return orNone(all[i].ndof); });
        m_table.addNames("truth", "Truth", ColumnType::Category, {"matched", "fake"},
                         [&](Index i) { return m_truth && !m_truth->collisions().empty() ? !collisions[i] : none; });
        m_table.addNumbers("collision", "Collision", 0,
                           [&](Index i) { return collisions[i] ? collisions[i]->number : none; });
        m_table.addNumbers("residual_z_um", "Δz (µm)", 1,
                           [&](Index i) { return collisions[i] ? 1e4 * (all[i].z - collisions[i]->z) : none; });
        const auto byTracks = [&](Index i) {
            const bool isKnown = m_truth && !m_truth->collisions().empty() && m_matching->vertices[i].purity.whole > 0;
            return isKnown ? &m_matching->vertices[i] : nullptr;
        };
        m_table.addNames("by_tracks", "By tracks", ColumnType::Category, {"found", "merged", "split", "fake"},
                         [&](Index i) { return byTracks(i) ? static_cast<int>(byTracks(i)->kind) : none; });
        m_table.addNumbers("main_collision", "Main collision", 0, [&](Index i) {
            return byTracks(i) && byTracks(i)->collision != 0 ? byTracks(i)->collision : none;
        });
        m_table.addNumbers("purity", "Purity", 2,
                           [&](Index i) { return byTracks(i) ? byTracks(i)->purity.value() : none; });
    }

    void particles() {
        const std::vector<Particle>& all = m_event.truth.particles;
        setRows(m_truth ? all.size() : 0);
        if (m_rows == TableRows::Selected)
            std::erase_if(m_table.objects, [&](Index i) { return !m_truth->facts(i).selected; });
        std::vector<const Explanation*> losses(all.size());
        std::vector<std::string> places(all.size());
        for (const Fate& fate : m_input.losses) {
            losses[fate.particle] = &fate.explanation;
            places[fate.particle] = fate.place;
        }
        const auto isFound = [&](Index i) { return m_matching->trackOfParticle[i] != noIndex; };
        const auto stage = [&](Index i) {
            return losses[i]    ? static_cast<int>(losses[i]->stage())
                   : isFound(i) ? static_cast<int>(LossStage::Found)
                                : none;
        };
        const auto kinematics = [&](double ParticleFacts::* member) {
            return [&, member](Index i) { return all[i].hasKinematics ? m_truth->facts(i).*member : none; };
        };
        std::vector<std::string> stages;
        for (int each = 0; each <= static_cast<int>(LossStage::Found); ++each)
            stages.emplace_back(lossStageName(static_cast<LossStage>(each)));
        addParticleIds(std::identity());
        m_table.addNames("fate", "Fate", ColumnType::Category, stages, stage);
        m_table.addTexts("cause", "Cause", [&](Index i) { return losses[i] ? losses[i]->cause : ""; });
        m_table.addTexts("place", "Lost at", [&](Index i) { return places[i]; });
        m_table.addNumbers("pt_gev", "pT (GeV)", 3, kinematics(&ParticleFacts::pt));
        m_table.addNumbers("eta", "η", 3, kinematics(&ParticleFacts::eta));
        m_table.addNumbers("phi", "φ", 3, kinematics(&ParticleFacts::phi));
        m_table.addNumbers("charge", "q", 0, [&](Index i) { return all[i].charge; });
        m_table.addNumbers("layers", "Layers", 0, [&](Index i) { return m_truth->facts(i).layerCount; });
        m_table.addNumbers("collision", "Collision", 0, [&](Index i) { return collisionOf(i); });
        m_table.addNumbers("track", "Track", 0, [&](Index i) { return orNone(m_matching->trackOfParticle[i]); });
        m_table.addFlags("selected", "Selected", [&](Index i) { return m_truth->facts(i).selected; });
        m_table.addFlags("found", "Found", isFound);
        m_table.addFlags("baseline", "Baseline found it", [&](Index i) {
            return m_input.other ? m_input.other->matching->trackOfParticle[i] != noIndex : none;
        });
        m_table.addNames("stage", "Stage", ColumnType::Category, stages, stage).isListed = false;
        m_table.addFlags("findable", "Selected but for pT", [&](Index i) {
            return m_truth->facts(i).prompt && m_truth->facts(i).layerCount >= m_truth->selection().minLayers;
        });
        m_table.addNumbers("zip_cm", "z of origin (cm)", 4, [&](Index i) {
            return all[i].hasKinematics ? all[i].origin.z - m_truth->beamSpot().z : NAN;
        });
        m_table.addIds("pdg", "PDG code", [&](Index i) {
            return all[i].pdgCode == 0 ? std::nullopt : std::optional<std::int64_t>(all[i].pdgCode);
        });
        m_table.addTexts("reason", "Why", [&](Index i) { return losses[i] ? losses[i]->reason : ""; });
    }

    void hits() {
        const auto& all = m_event.hits;
        setRows(all.size());
        std::vector<Index> tracks(all.size(), noIndex);
        for (auto track = static_cast<Index>(m_result.tracks.size()); track-- > 0;) {
            for (const Index hit :
                 isCounted(track) ? m_result.hitsOf(m_result.tracks[track]) : std::span<const Index>())
                tracks[hit] = track;
        }
        m_table.addIds("hit_id", "Hit", [&](Index i) { return std::optional(m_event.hitIds[i]); });
        addLayers([&](Index i) {
            return withoutMasks(m_event).hits[i].layer + (isMasked(m_event, i) ? m_event.detector->layers.size() : 0);
        });
        m_table.addIds("module", "Module", [&](Index i) { return idOrNone(all[i].module); });
        m_table.addNumbers("x_cm", "x (cm)", 4, [&](Index i) { return all[i].position.x; });
        m_table.addNumbers("y_cm", "y (cm)", 4, [&](Index i) { return all[i].position.y; });
        addCylindrical([&](Index i) { return all[i].position; });
        m_table.addNumbers("sigma_u_cm", "σu (cm)", 4, [&](Index i) { return all[i].sigmaU; });
        m_table.addNumbers("sigma_v_cm", "σv (cm)", 4, [&](Index i) { return all[i].sigmaV; });
        m_table.addNumbers("size_v", "Length (pixels)", 2,
                           [&](Index i) { return all[i].sizeY == 0 ? none : all[i].sizeY / 8.0; });
        m_table.addNumbers("track", "Track", 0, [&](Index i) { return orNone(tracks[i]); });
        addParticleIds([&](Index i) { return m_event.truth.particleOfHit[i]; });
    }

    /// A row stands for its track.
    void crossings() {
        const std::vector<LayerCrossing> all =
            crossingsOf(m_event, m_input.settings->beamSpot, m_result, m_input.minQuality);
        setRows(all.size());
        m_table.addNumbers("track", "Track", 0, [&](Index i) { return all[i].track; });
        addLayers([&](Index i) { return all[i].layer; });
        m_table.addIds("module", "Module", [&](Index i) { return idOrNone(all[i].module); });
        m_table.addFlags("hole", "Hole", [&](Index i) { return all[i].hit == noIndex; });
        addCylindrical([&](Index i) { return all[i].position; });
        m_table.addNumbers("residual_rphi_um", "Residual in rφ (µm)", 1, [&](Index i) { return 1e4 * all[i].across; });
        m_table.addNumbers("residual_z_um", "Residual in z (µm)", 1, [&](Index i) { return 1e4 * all[i].along; });
        m_table.addNumbers("pull", "Size of the pull", 2, [&](Index i) { return all[i].pull; });
        m_table.addNumbers("pt_gev", "pT (GeV)", 3,
                           [&](Index i) { return m_result.tracks[all[i].track].fit.helix.pt(); });
        m_table.addIds("hit_id", "Hit", [&](Index i) {
            return all[i].hit == noIndex ? std::nullopt : std::optional(m_event.hitIds[all[i].hit]);
        });
        std::ranges::transform(all, m_table.objects.begin(), &LayerCrossing::track);
    }

    /// A row stands for its vertex, if it has one.
    void collisions() {
        const auto all = m_truth && m_result.hasVertices() ? m_truth->collisions() : std::span<const Collision>();
        setRows(all.size());
        m_table.addNumbers("collision", "Collision", 0, [&](Index i) { return all[i].number; });
        m_table.addNumbers("z_cm", "z (cm)", 4, [&](Index i) { return all[i].z; });
        m_table.addNumbers("particles", "Visible particles", 0, [&](Index i) { return all[i].visibleParticles; });
        m_table.addFlags("visible", "Visible", [&](Index i) { return all[i].visible(); });
        m_table.addFlags("found", "Found", [&](Index i) { return m_matching->vertexOfCollision[i] != noIndex; });
        m_table.addNumbers("vertex", "Vertex", 0, [&](Index i) { return orNone(m_matching->vertexOfCollision[i]); });
        for (Index& object : m_table.objects)
            object = m_matching->vertexOfCollision[object];
    }

    void events() {
        setRows(m_event.name.empty() ? 0 : 1);
        const auto add = [&](const char* key, const char* title, int decimals, double value) {
            m_table.addNumbers(key, title, decimals, [value](Index) { return value; });
        };
        const auto share = [](const Share& of) { return of.whole == 0 ? none : of.value(); };
        const auto count = [&](std::uint64_t number) { return m_truth ? static_cast<double>(number) : none; };
        const Score score = m_truth ? m_matching->score : Score();
        add("hits", "Hits", 0, static_cast<double>(m_event.hits.size()));
        add("tracks", "Tracks", 0, static_cast<double>(std::ranges::count_if(m_result.tracks, [&](const Track& track) {
                return track.quality >= m_input.minQuality;
            })));
        add("vertices", "Vertices", 0, m_result.hasVertices() ? static_cast<double>(m_result.vertices.size()) : none);
        add("leading_z_cm", "Leading z (cm)", 4, m_result.vertices.empty() ? none : m_result.vertices[0].z);
        add("particles", "Particles", 0, count(score.particles));
        add("lost", "Lost", 0, count(score.particles - score.particlesFound));
        add("fakes", "Fakes", 0, count(score.fakes));
        add("efficiency", "Efficiency", 3, share(score.efficiency()));
        add("fake_rate", "Fake rate", 3, share(score.fakeRate()));
        add("duplicate_rate", "Duplicate rate", 3, share(score.duplicateRate()));
        add("vertex_efficiency", "Vertex efficiency", 3, share(score.vertexEfficiency()));
        add("vertex_fake_rate", "Fake vertices", 3, share(score.vertexFakeRate()));
        m_table.addFlags("leading_vertex_right", "Leading vertex right",
                         [&](Index) { return score.collisions == 0 ? none : score.leadingRight > 0; });
    }

    void counters() {
        setRows(m_event.name.empty() ? 0 : counterTable.size());
        const bool areFilled = m_input.settings->parameters.quality.doStats && !m_result.imported;
        std::vector<std::string> names;
        names.reserve(counterTable.size());
        for (const CounterSpec& counter : counterTable)
            names.emplace_back(counter.name);
        m_table.addNames("counter", "Counter", ColumnType::Category, names, std::identity());
        m_table.addIds("value", "Value", [&](Index i) {
            return areFilled ? std::optional<std::uint64_t>(m_result.counters.*counterTable[i].member) : std::nullopt;
        });
        m_table.addTexts("meaning", "Meaning", [](Index i) { return std::string(counterTable[i].help); });
    }

    const TableInput& m_input;
    const Event& m_event;
    const Result& m_result;
    const PreparedTruth* m_truth;
    const Matching* m_matching;
    TableRows m_rows;
    DataTable m_table;
};

} // namespace

std::optional<TableKind> parseTableKind(std::string_view name) {
    const auto found = std::ranges::find(tableNames, name);
    return found == tableNames.end() ? std::nullopt : std::optional(static_cast<TableKind>(found - tableNames.begin()));
}

DataTable makeTable(TableKind kind, const TableInput& input, TableRows rows) {
    return TableMaker(input, rows).make(kind);
}

const std::shared_ptr<const DataTable>& emptyTable(TableKind kind) {
    static const TableParts tables = [] {
        Event event;
        event.detector = std::make_shared<Detector>();
        const Settings settings;
        const Result result;
        TableParts made;
        for (std::size_t each = 0; each < tableNames.size(); ++each)
            made.push_back(
                std::make_shared<DataTable>(makeTable(static_cast<TableKind>(each), {&event, &settings, &result})));
        return made;
    }();
    return tables[static_cast<std::size_t>(kind)];
}

} // namespace tracklens
