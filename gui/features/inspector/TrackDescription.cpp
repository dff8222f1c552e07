#include "gui/features/inspector/Descriptions.h"

#include "gui/widgets/RichText.h"
#include "gui/widgets/ScoreChart.h"
#include "render/SeedShapes.h"

namespace tracklens::gui {
namespace {

QString verdictOf(const InspectorPage& page, const Track& track) {
    const QString rival = track.rival == noIndex ? "another track" : page.link(ObjectKind::Track, track.rival);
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
    case Verdict::HitsTaken:
        return "Too many of its hits went to tracks with a higher score, such as " + rival + ".";
    case Verdict::FailedCut:
        break;
    }
    QStringList failed;
    for (const CutCheck& check : page.state().run().inspector().checkTrack(track, *page.snapshot().result)) {
        if (!check.passed)
            failed << QString("<a href='cut:%1'>%1</a>").arg(toQString(check.key));
    }
    return "It fails " + (failed.isEmpty() ? "a cut" : failed.join(", ")) + ".";
}

void describeFits(InspectorPage& page, std::span<const Index> hits) {
    const bool riemann = page.snapshot().settings.parameters.fit.useRiemannFit;
    const QString tip =
        "<span title='Transverse impact parameter: by how much the track misses the beam'>TIP (µm)</span>";
    const QString zip =
        "<span title='Longitudinal impact parameter: its z where it is nearest to the beam'>ZIP (cm)</span>";
    std::vector<QStringList> rows{{""},  {"pT (GeV)"}, {"η"},       {"φ"},          {tip},
                                  {zip}, {"Charge"},   {"χ²/ndof"}, {"Hits fitted"}};
    for (const bool useRiemann : {false, true}) {
        const TrackFit fit = page.state().run().inspector().fit(hits, useRiemann);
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
    page.table(rows);
}

} // namespace

void describeSeed(InspectorPage& page, ObjectRef object, const TrackFit& fit) {
    const Seed seed = seedOf(page.snapshot(), page.state().run().inspector(), object);
    if (!seed.valid)
        return;
    page.heading("Seed " + rich::muted("at the first hit"));
    const Helix& helix = fit.helix;
    const double turn = helix.curvature * helix.arcLengthTo(page.snapshot().fromBeamSpot(seed.position));
    const std::array fitted{std::remainder(helix.phi - turn, 2 * M_PI), std::atan2(1.0, helix.cotTheta),
                            helix.qOverPt / std::hypot(1.0, helix.cotTheta)};
    const std::array names{"loc0 (cm)", "loc1 (cm)", "φ", "θ", "q/p (1/GeV)"};
    std::vector<QStringList> rows;
    if (fit.valid())
        rows.push_back({"", rich::muted("seed"), rich::muted("fit")});
    for (std::size_t k = 0; k < names.size(); ++k) {
        rows.push_back({names[k], measuredText(seed.parameters[k], std::sqrt(seed.variances[k]))});
        if (fit.valid() && k >= Seed::Phi)
            rows.back() << fixedText(fitted[k - Seed::Phi], 3);
    }
    page.table(rows);
}

void describeTrack(InspectorPage& page, Index index) {
    const ObjectRef object{ObjectKind::Track, index};
    const Track& track = page.snapshot().result->tracks[index];
    const auto hits = page.snapshot().result->hitsOf(track);
    page.title(nameOf(page.snapshot(), object), toQString(qualityName(track.quality)));
    page.paragraph(verdictOf(page, track) +
                   (track.vertex == noIndex ? "" : " On " + page.link(ObjectKind::Vertex, track.vertex) + "."));
    page.append(scoreChart(page.snapshot(), index, "Score"));
    describeFits(page, hits);
    page.heading(track.fit.valid() ? "Hits " + rich::muted("and residuals (µm)") : "Hits");
    std::vector<QStringList> rows;
    if (track.fit.valid())
        rows.push_back({"", "", rich::muted("r–φ"), rich::muted("z")});
    for (const Index hit : hits) {
        rows.push_back({page.link(ObjectKind::Hit, hit), page.brief({ObjectKind::Hit, hit})});
        if (track.fit.valid()) {
            const Residual residual = residualOf(page.snapshot(), track.fit.helix, hit);
            rows.back() << fixedText(1e4 * residual.across, 0) << fixedText(1e4 * residual.alongZ, 0);
        }
    }
    page.table(rows);
    if (track.fit.valid())
        page.checks(page.state().run().inspector().checkTrack(track, *page.snapshot().result));
    describeSeed(page, object, track.fit);
    page.list("Cells", ObjectKind::Cell, cellsOf(page.snapshot(), object));
}

} // namespace tracklens::gui
