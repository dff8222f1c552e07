#include "gui/panels/Descriptions.h"

#include "gui/Text.h"
#include "gui/style/Theme.h"
#include "render/SceneOptions.h"
#include "render/SeedShapes.h"

namespace tracklens {
namespace {

constexpr double pionMass = 0.13957; // GeV
constexpr double muonMass = 0.10566;
constexpr std::size_t longestList = 24;

QString layerName(const Event& event, std::uint16_t layer) {
    return layer == noLayer ? "not reconstructed" : toQString(event.detector->layers[layer].name);
}

QString kinematics(double pt, double eta, double phi) {
    return QString("pT %1 GeV, η %2, φ %3").arg(fixedText(pt, 2), fixedText(eta, 2), fixedText(phi, 2));
}

QString coloured(const QString& html, const QColor& colour) {
    return "<span style='color:" + colour.name() + "'>" + html + "</span>";
}

QString muted(const QString& html) {
    return coloured(html, Theme::current().muted);
}

/// The figures that follow an object's name. Plain text.
QString figuresOf(const Snapshot& snapshot, ObjectRef object) {
    const Event& event = *snapshot.event;
    switch (object.kind) {
    case ObjectKind::Hit:
        return layerName(event, event.hits[object.index].layer);
    case ObjectKind::Cell: {
        const Cell& cell = snapshot.graph().cells[object.index];
        return toQString(pairName(*event.detector, cell.pair)) + ", " +
               toQString(cellStateNames[static_cast<std::size_t>(stateOf(cell))]);
    }
    case ObjectKind::Link:
        return "at " + layerName(event, event.hits[hitsOf(snapshot, object)[1]].layer);
    case ObjectKind::Track: {
        const Track& track = snapshot.result->tracks[object.index];
        const Helix& helix = track.fit.helix;
        return (track.fit.valid() ? kinematics(helix.pt(), helix.eta(), helix.phi) : "no fit") + ", " +
               toQString(qualityName(track.quality));
    }
    case ObjectKind::Vertex: {
        const Vertex& vertex = snapshot.result->vertices[object.index];
        return QString("z %1 cm, %2 tracks").arg(fixedText(vertex.z, 3)).arg(vertex.ndof + 1);
    }
    case ObjectKind::Particle: {
        const Particle& particle = event.truth.particles[object.index];
        const double pt = std::hypot(particle.momentum.x, particle.momentum.y);
        return particle.hasKinematics && pt > 0 ? kinematics(pt, std::asinh(particle.momentum.z / pt),
                                                             std::atan2(particle.momentum.y, particle.momentum.x))
                                                : "momentum unknown";
    }
    case ObjectKind::Module:
        return layerName(event, (*event.modules)[object.index].layer);
    default:
        return {};
    }
}

/// Writes one page of the inspector. Every argument named `html` is already escaped.
class Page {
public:
    Page(const AppState& state, QString extraHtml)
        : m_state(state), m_snapshot(state.snapshot()), m_event(*m_snapshot.event), m_result(*m_snapshot.result),
          m_extraHtml(std::move(extraHtml)) {}

    QString write() {
        const Selection& selection = m_state.selection();
        if (!selection.note.empty())
            paragraph(coloured(toQString(selection.note).toHtmlEscaped(), Theme::current().changed));
        if (selection.objects.empty())
            event();
        else if (selection.objects.size() > 1)
            several(selection.objects);
        else
            one(selection.objects.front());
        return m_html;
    }

private:
    void title(const QString& name, const QString& detail) {
        paragraph("<b><big>" + name.toHtmlEscaped() + "</big></b> &nbsp;" + muted(detail.toHtmlEscaped()));
        m_html += m_extraHtml;
    }
    void heading(const QString& html) { m_html += "<p style='margin:8px 0 1px 0'><b>" + html + "</b></p>"; }
    void paragraph(const QString& html) { m_html += "<p style='margin:2px 0 4px 0'>" + html + "</p>"; }

    /// The first column names the row; the others are numbers.
    void table(const std::vector<QStringList>& rows) {
        m_html += "<table width='99%' cellspacing='0' cellpadding='1'>";
        for (const QStringList& row : rows) {
            m_html += "<tr><td>" + muted(row.front()) + "</td>";
            for (const QString& html : row.mid(1))
                m_html += "<td align='right'>" + html + "</td>";
            m_html += "</tr>";
        }
        m_html += "</table>";
    }

    QString link(ObjectKind kind, Index index) const {
        return index == noIndex ? "none" : linkTo(m_snapshot, {kind, index});
    }

    QString brief(ObjectRef object) const {
        if (object.kind != ObjectKind::Track)
            return figuresOf(m_snapshot, object).toHtmlEscaped();
        const Track& track = m_result.tracks[object.index];
        return (track.fit.valid() ? fixedText(track.fit.helix.pt(), 2) + " GeV, " : "") +
               toQString(qualityName(track.quality));
    }

    void list(const QString& name, const std::vector<ObjectRef>& objects) {
        heading(name + " " + muted(countText(objects.size())));
        std::vector<QStringList> rows;
        for (std::size_t i = 0; i < std::min(objects.size(), longestList); ++i)
            rows.push_back({linkTo(m_snapshot, objects[i]), brief(objects[i])});
        table(rows);
        if (objects.size() > longestList)
            paragraph(muted("and " + countText(objects.size() - longestList) + " more"));
    }

    void list(const QString& name, ObjectKind kind, const std::vector<Index>& indices) {
        std::vector<ObjectRef> objects;
        objects.reserve(indices.size());
        for (const Index index : indices)
            objects.push_back({kind, index});
        list(name, objects);
    }

    void checks(const std::vector<CutCheck>& all) {
        if (all.empty())
            return;
        heading("Cuts");
        std::vector<QStringList> rows;
        for (const CutCheck& check : all) {
            const QString relation = check.isUpperLimit ? (check.passed ? "≤" : "&gt;") : (check.passed ? "≥" : "&lt;");
            const QString comparison =
                QString("%1&nbsp;%2&nbsp;%3")
                    .arg(QString::number(check.value, 'g', 3), relation, QString::number(check.limit, 'g', 3));
            rows.push_back({QString("<a href='cut:%1' title='%2'>%1</a>")
                                .arg(toQString(check.key), toQString(check.what).toHtmlEscaped().replace("'", "&#39;")),
                            check.passed ? comparison + coloured("&nbsp;✓", Theme::current().good)
                                         : coloured(comparison + "&nbsp;✗", Theme::current().bad)});
        }
        table(rows);
    }

    void event() {
        title(toQString(m_event.name), {});
        const Detector& detector = *m_event.detector;
        const Field& field = m_snapshot.settings.field;
        paragraph(muted(toQString(detector.title.empty() ? detector.name : detector.title).toHtmlEscaped()));
        std::vector<QStringList> rows{{"Hits", countText(m_event.hits.size())}};
        if (const auto others = std::ranges::count(m_event.hits, noLayer, &Hit::layer))
            rows.push_back({"of them not reconstructed", countText(others)});
        rows.push_back({"Field", fixedText(field.at({}).z, 2) + (field.map ? " T at the origin of a map" : " T")});
        rows.push_back(
            {"Truth", m_event.hasTruth() ? countText(m_event.truth.particles.size()) + " particles" : "none"});
        if (!m_result.vertices.empty())
            rows.push_back(
                {"Leading", link(ObjectKind::Vertex, 0) + " at " + fixedText(m_result.vertices[0].z, 3) + " cm"});
        table(rows);
        if (!m_event.notes.empty() || !m_state.options().notes.empty())
            heading("Notes");
        for (const auto* notes : {&m_event.notes, &m_state.options().notes}) {
            for (const std::string& note : *notes)
                paragraph(toQString(note).toHtmlEscaped());
        }
        paragraph(muted("<br>Click a hit, cell, track or vertex to inspect it. Ctrl+click adds to the selection."));
    }

    void several(const std::vector<ObjectRef>& objects) {
        title(countText(objects.size()) + " objects", {});
        if (const TrackSum sum = sumOfTracks(m_snapshot, objects, pionMass); sum.count > 0) {
            table({{"Fitted tracks", countText(sum.count)},
                   {"Σ pT", fixedText(sum.sumPt, 3) + " GeV"},
                   {"Σ charge", fixedText(sum.charge, 0)},
                   {"Invariant mass, as pions", fixedText(sum.mass, 3) + " GeV"},
                   {"as muons", fixedText(sumOfTracks(m_snapshot, objects, muonMass).mass, 3) + " GeV"}});
        }
        list("Selected", objects);
    }

    void one(ObjectRef object) {
        if (object.kind == ObjectKind::Track) {
            track(object);
            return;
        }
        const bool leads = object == ObjectRef{ObjectKind::Vertex, 0};
        title(nameOf(m_snapshot, object),
              object.kind == ObjectKind::Vertex ? (leads ? "leading" : "") : figuresOf(m_snapshot, object));
        const std::vector<Index> hits = hitsOf(m_snapshot, object);
        if (object.kind == ObjectKind::Hit)
            hit(object.index);
        else if (object.kind == ObjectKind::Vertex)
            vertex(m_result.vertices[object.index]);
        else if (object.kind == ObjectKind::Module)
            module((*m_event.modules)[object.index]);
        else if (object.kind == ObjectKind::Particle)
            particle(m_event.truth.particles[object.index]);
        if (object.kind != ObjectKind::Hit && object.kind != ObjectKind::Vertex)
            list("Hits", ObjectKind::Hit, hits);
        list("Tracks", ObjectKind::Track, tracksOf(m_snapshot, object));
        if (object.kind == ObjectKind::Hit || object.kind == ObjectKind::Link || object.kind == ObjectKind::Cell)
            list(object.kind == ObjectKind::Cell ? "Neighbours" : "Cells", ObjectKind::Cell,
                 cellsOf(m_snapshot, object));
        if (object.kind == ObjectKind::Cell)
            checks(m_state.inspector().checkCell(hits[0], hits[1], m_snapshot.graph().cells[object.index].pair));
        else if (object.kind == ObjectKind::Link)
            checks(m_state.inspector().checkLink(hits[0], hits[1], hits[2]));
        seed(object, {});
    }

    static QString position(const Vector3& at) {
        return QString("%1, %2, %3").arg(fixedText(at.x, 3), fixedText(at.y, 3), fixedText(at.z, 3));
    }

    void hit(Index index) {
        const Hit& hit = m_event.hits[index];
        std::vector<QStringList> rows{
            {"x, y, z (cm)", position(hit.position)},
            {"r (cm), φ", fixedText(std::hypot(hit.position.x, hit.position.y), 3) + ", " +
                              fixedText(std::atan2(hit.position.y, hit.position.x), 4)},
            {"σu, σv (µm)", fixedText(1e4 * hit.sigmaU, 1) + ", " + fixedText(1e4 * hit.sigmaV, 1)}};
        if (hit.sizeY > 0)
            rows.push_back({"Cluster length", QString::number(hit.sizeY / 8.0) + " pixels"});
        if (hit.frame != noIndex)
            rows.push_back({"Module", link(ObjectKind::Module, hit.frame)});
        else if (hit.module != noIndex)
            rows.push_back({"Module", QString::number(hit.module)});
        if (m_event.hasTruth())
            rows.push_back({"Made by", link(ObjectKind::Particle, m_event.truth.particleOfHit[index])});
        table(rows);
    }

    void vertex(const Vertex& vertex) {
        table({{"z", measuredText(vertex.z, vertex.sigmaZ) + " cm"},
               {"Σ pT²", fixedText(vertex.sumPt2, 1) + " GeV²"},
               {"χ² / ndof", fixedText(vertex.chi2, 1) + " / " + QString::number(vertex.ndof)}});
    }

    void module(const Module& module) {
        table({{"Volume, layer", QString("%1, %2").arg(module.volumeId).arg(module.layerId)},
               {"Centre (cm)", position(module.centre)},
               {"Size (cm)",
                fixedText(module.halfUAtMinV + module.halfUAtMaxV, 2) + " × " + fixedText(2 * module.halfV, 2)}});
    }

    void particle(const Particle& particle) {
        if (particle.hasKinematics)
            table({{"Charge", fixedText(particle.charge, 0)},
                   {"PDG code", particle.pdgCode == 0 ? "unknown" : fixedText(particle.pdgCode, 0)},
                   {"Origin (cm)", position(particle.origin)}});
    }

    QString verdict(const Track& track) const {
        const QString rival = track.rival == noIndex ? "another track" : link(ObjectKind::Track, track.rival);
        switch (track.verdict) {
        case Verdict::Kept:
            return "It passes every cut.";
        case Verdict::ShorterOnCell:
            return "Removed before the fit: it shares a cell with the longer " + rival + ".";
        case Verdict::FitFailed:
            return "The fit failed: its hits define no helix.";
        case Verdict::LateFishbone:
            return "The late fishbone killed one of its cells.";
        case Verdict::DuplicateOnCell:
            return "A duplicate of the better " + rival + ", with which it shares a cell.";
        case Verdict::WorseOnCell:
            return "Beaten by " + rival + ", with which it shares a cell.";
        case Verdict::DuplicateOnHit:
            return "A duplicate of the better " + rival + ", with which it shares a hit.";
        case Verdict::ShorterOnHit:
            return "It shares a hit with the longer " + rival + ".";
        case Verdict::TripletOnHit:
            return "The triplet cleaner preferred " + rival + ", with which it shares a hit.";
        default:
            break;
        }
        QStringList failed;
        for (const CutCheck& check : m_state.inspector().checkTrack(track, m_result)) {
            if (!check.passed)
                failed << QString("<a href='cut:%1'>%1</a>").arg(toQString(check.key));
        }
        return "It fails " + (failed.isEmpty() ? "a cut" : failed.join(", ")) + ".";
    }

    void fits(std::span<const Index> hits) {
        const bool riemann = m_snapshot.settings.parameters.fit.useRiemannFit;
        std::vector<QStringList> rows{{""},         {"pT (GeV)"}, {"η"},       {"φ"},          {"TIP (µm)"},
                                      {"ZIP (cm)"}, {"Charge"},   {"χ²/ndof"}, {"Hits fitted"}};
        for (const bool useRiemann : {false, true}) {
            const TrackFit fit = m_state.inspector().fit(hits, useRiemann);
            const Helix& helix = fit.helix;
            const TrackCovariance& variance = fit.covariance;
            const QString name = useRiemann ? "Riemann" : "Broken Line";
            const QStringList column{
                useRiemann == riemann ? "<b>" + name + "</b>" : name,
                measuredText(helix.pt(), std::sqrt(variance.qOverPt) * helix.pt() * helix.pt()),
                measuredText(helix.eta(), std::sqrt(variance.cotTheta) / std::hypot(1.0, helix.cotTheta)),
                measuredText(helix.phi, std::sqrt(variance.phi)),
                measuredText(1e4 * helix.tip, 1e4 * std::sqrt(variance.tip)),
                measuredText(helix.zip, std::sqrt(variance.zip)),
                helix.charge() > 0 ? "+1" : "−1",
                fixedText(fit.chi2, 2),
                QString::number(fit.hitCount)};
            for (int row = 0; row < column.size(); ++row)
                rows[row] << "<small>" + (fit.valid() || row == 0 ? QString(column[row]).replace(" ± ", "±") : "–") +
                                 "</small>";
        }
        for (QStringList& row : rows)
            row[0] = "<small>" + row[0] + "</small>";
        table(rows);
    }

    /// Beside the fit's values at the same hit, if there is a fit.
    void seed(ObjectRef object, const TrackFit& fit) {
        const Seed seed = seedOf(m_snapshot, m_state.inspector(), object);
        if (!seed.valid)
            return;
        heading("Seed " + muted("at the first hit"));
        const Helix& helix = fit.helix;
        const double turn = helix.curvature * helix.arcLengthTo(m_snapshot.fromBeamSpot(seed.position));
        const std::array fitted{std::remainder(helix.phi - turn, 2 * M_PI), std::atan2(1.0, helix.cotTheta),
                                helix.qOverPt / std::hypot(1.0, helix.cotTheta)};
        const std::array names{"loc0 (cm)", "loc1 (cm)", "φ", "θ", "q/p (1/GeV)"};
        std::vector<QStringList> rows;
        if (fit.valid())
            rows.push_back({"", muted("seed"), muted("fit")});
        for (std::size_t k = 0; k < names.size(); ++k) {
            rows.push_back({names[k], measuredText(seed.parameters[k], std::sqrt(seed.variances[k]))});
            if (fit.valid() && k >= Seed::Phi)
                rows.back() << fixedText(fitted[k - Seed::Phi], 3);
        }
        table(rows);
    }

    void track(ObjectRef object) {
        const Track& track = m_result.tracks[object.index];
        const auto hits = m_result.hitsOf(track);
        title(nameOf(m_snapshot, object), toQString(qualityName(track.quality)));
        paragraph(verdict(track) +
                  (track.vertex == noIndex ? "" : " On " + link(ObjectKind::Vertex, track.vertex) + "."));
        fits(hits);
        heading(track.fit.valid() ? "Hits " + muted("and residuals (µm)") : "Hits");
        std::vector<QStringList> rows;
        if (track.fit.valid())
            rows.push_back({"", "", muted("r–φ"), muted("z")});
        for (const Index hit : hits) {
            rows.push_back({link(ObjectKind::Hit, hit), brief({ObjectKind::Hit, hit})});
            if (track.fit.valid()) {
                const Residual residual = residualOf(m_snapshot, track.fit.helix, hit);
                rows.back() << fixedText(1e4 * residual.across, 0) << fixedText(1e4 * residual.alongZ, 0);
            }
        }
        table(rows);
        if (track.fit.valid())
            checks(m_state.inspector().checkTrack(track, m_result));
        seed(object, track.fit);
        list("Cells", ObjectKind::Cell, cellsOf(m_snapshot, object));
    }

    const AppState& m_state;
    const Snapshot& m_snapshot;
    const Event& m_event;
    const Result& m_result;
    QString m_extraHtml;
    QString m_html;
};

} // namespace

QString nameOf(const Snapshot& snapshot, ObjectRef object) {
    QString name = toQString(objectKindNames[static_cast<std::size_t>(object.kind)]) + ' ';
    name[0] = name[0].toUpper();
    const Event& event = *snapshot.event;
    if (object.kind == ObjectKind::Hit)
        return name + QString::number(event.hitIds[object.index]);
    if (object.kind == ObjectKind::Particle)
        return name + QString::number(event.truth.particles[object.index].id);
    return name +
           QString::number(object.kind == ObjectKind::Module ? (*event.modules)[object.index].moduleId : object.index);
}

QString summaryOf(const Snapshot& snapshot, ObjectRef object) {
    return nameOf(snapshot, object) + ": " + figuresOf(snapshot, object);
}

QString describeSelection(const AppState& state, const QString& extraHtml) {
    try {
        return state.snapshot().event ? Page(state, extraHtml).write() : QString();
    } catch (const Error& error) {
        return toQString(error.what()).toHtmlEscaped();
    }
}

QString linkTo(const Snapshot& snapshot, ObjectRef object) {
    return QString("<a href='%1:%2'>%3</a>")
        .arg(toQString(objectKindNames[static_cast<std::size_t>(object.kind)]), QString::number(object.index),
             nameOf(snapshot, object));
}

ObjectRef linkedObject(const QUrl& url) {
    const auto kind = std::ranges::find(objectKindNames, url.scheme().toStdString());
    if (kind == objectKindNames.end())
        return {};
    return {static_cast<ObjectKind>(kind - objectKindNames.begin()), url.path().toUInt()};
}

} // namespace tracklens
