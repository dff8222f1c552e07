#include "gui/features/inspector/Descriptions.h"

#include "gui/model/ConditionText.h"
#include "gui/widgets/RichText.h"
#include "render/Shapes.h"

namespace tracklens::gui {
namespace {

constexpr double pionMass = 0.13957; // GeV
constexpr double muonMass = 0.10566;

QString position(const Vector3& at) {
    return QString("%1, %2, %3").arg(fixedText(at.x, 3), fixedText(at.y, 3), fixedText(at.z, 3));
}

void describeHit(InspectorPage& page, Index index) {
    const Event& event = *page.snapshot().event;
    const Hit& hit = event.hits[index];
    std::vector<QStringList> rows{
        {"x, y, z (cm)", position(hit.position)},
        {"r (cm), φ", fixedText(std::hypot(hit.position.x, hit.position.y), 3) + ", " +
                          fixedText(std::atan2(hit.position.y, hit.position.x), 4)},
        {"σu, σv (µm)", fixedText(1e4 * hit.sigmaU, 1) + ", " + fixedText(1e4 * hit.sigmaV, 1)}};
    if (hit.sizeY > 0)
        rows.push_back({"Cluster length", QString::number(hit.sizeY / 8.0) + " pixels"});
    if (hit.frame != noIndex)
        rows.push_back({"Module", page.link(ObjectKind::Module, hit.frame)});
    else if (hit.module != noIndex)
        rows.push_back({"Module", QString::number(hit.module)});
    if (event.hasTruth())
        rows.push_back({"Made by", page.link(ObjectKind::Particle, event.truth.particleOfHit[index])});
    page.table(rows);
}

void describeVertex(InspectorPage& page, const Vertex& vertex) {
    page.table({{"z", measuredText(vertex.z, vertex.sigmaZ) + " cm"},
                {"Σ pT²", fixedText(vertex.sumPt2, 1) + " GeV²"},
                {"χ² / ndof", fixedText(vertex.chi2, 1) + " / " + QString::number(vertex.ndof)}});
}

void describeModule(InspectorPage& page, const Module& module) {
    page.table({{"Volume, layer", QString("%1, %2").arg(module.volumeId).arg(module.layerId)},
                {"Centre (cm)", position(module.centre)},
                {"Size (cm)",
                 fixedText(module.halfUAtMinV + module.halfUAtMaxV, 2) + " × " + fixedText(2 * module.halfV, 2)}});
}

void describeParticle(InspectorPage& page, const Particle& particle) {
    if (particle.hasKinematics)
        page.table({{"Charge", fixedText(particle.charge, 0)},
                    {"PDG code", particle.pdgCode == 0 ? "unknown" : fixedText(particle.pdgCode, 0)},
                    {"Origin (cm)", position(particle.origin)}});
}

void describeConditions(InspectorPage& page) {
    const AppState& state = page.state();
    const auto& [field, beamSpot, cmPerUnit] = state.conditions().inUse();
    const auto name = [&](const char* what, Source source) { return what + (", " + sourceText(source, state)); };
    page.heading("Conditions");
    if (field.source == Source::Assumed && state.currentEvent()->provenance.detectorIsDerived)
        page.paragraph(rich::tinted("No file states the field, so every pT may be wrong. ", Theme::current().changed) +
                       rich::link("cut:field", "Set it"));
    page.table({{name("Beam spot", beamSpot.source), rich::escaped(pointText(beamSpot.value))},
                {name("Field", field.source),
                 fixedText(field.value.at({}).z, 2) + (field.value.map ? " T at the origin of a map" : " T")},
                {name("Unit of the hits", cmPerUnit.source), unitText(cmPerUnit.value)}});
    if (!state.conditions().findings().empty())
        page.heading("Findings");
    for (const Finding& finding : state.conditions().findings())
        page.paragraph(rich::link("findings:", findingTitle(finding.kind).toHtmlEscaped()));
}

void describeEvent(InspectorPage& page) {
    const Event& event = *page.snapshot().event;
    page.title(toQString(event.name), {});
    const Detector& detector = *event.detector;
    page.paragraph(rich::muted(toQString(detector.title.empty() ? detector.name : detector.title).toHtmlEscaped()));
    std::vector<QStringList> rows{{"Hits", countText(event.hits.size())}};
    if (const auto others = std::ranges::count(withoutMasks(event).hits, noLayer, &Hit::layer))
        rows.push_back({"on other layers", countText(others)});
    const char* absent = page.state().events().isTruthHidden() ? "hidden" : "none";
    const std::size_t particles = event.truth.particles.size();
    rows.push_back(
        {"Truth", event.hasTruth() ? countText(particles) + (particles == 1 ? " particle" : " particles") : absent});
    if (!page.snapshot().result->vertices.empty())
        rows.push_back({"Leading", page.link(ObjectKind::Vertex, 0) + " at " +
                                       fixedText(page.snapshot().result->vertices[0].z, 3) + " cm"});
    page.table(rows);
    describeConditions(page);
    std::vector<std::string> notes = page.state().conditions().notes();
    for (const auto* more : {&event.notes, &page.state().options().notes})
        notes.insert(notes.end(), more->begin(), more->end());
    if (!notes.empty())
        page.heading("Notes");
    for (const std::string& note : notes)
        page.paragraph(rich::escaped(note));
    page.paragraph(
        rich::muted("<br>Click a hit, cell, track or vertex to inspect it. Ctrl+click adds to the selection."));
}

void describeSeveral(InspectorPage& page, const std::vector<ObjectRef>& objects) {
    page.title(countText(objects.size()) + " objects", {});
    if (const TrackSum sum = sumOfTracks(page.snapshot(), objects, pionMass); sum.count > 0) {
        page.table({{"Fitted tracks", countText(sum.count)},
                    {"Σ pT", fixedText(sum.sumPt, 3) + " GeV"},
                    {"Σ charge", fixedText(sum.charge, 0)},
                    {"Invariant mass, as pions", fixedText(sum.mass, 3) + " GeV"},
                    {"as muons", fixedText(sumOfTracks(page.snapshot(), objects, muonMass).mass, 3) + " GeV"}});
    }
    page.list("Selected", objects);
}

void describeOne(InspectorPage& page, ObjectRef object) {
    const Event& event = *page.snapshot().event;
    const bool leads = object == ObjectRef{ObjectKind::Vertex, 0};
    page.title(nameOf(page.snapshot(), object),
               object.kind == ObjectKind::Vertex ? (leads ? "leading" : "") : figuresOf(page.snapshot(), object));
    const std::vector<Index> hits = hitsOf(page.snapshot(), object);
    if (object.kind == ObjectKind::Hit)
        describeHit(page, object.index);
    else if (object.kind == ObjectKind::Vertex)
        describeVertex(page, page.snapshot().result->vertices[object.index]);
    else if (object.kind == ObjectKind::Module)
        describeModule(page, (*event.modules)[object.index]);
    else if (object.kind == ObjectKind::Particle)
        describeParticle(page, event.truth.particles[object.index]);
    if (object.kind != ObjectKind::Hit && object.kind != ObjectKind::Vertex)
        page.list("Hits", ObjectKind::Hit, hits);
    page.list("Tracks", ObjectKind::Track, tracksOf(page.snapshot(), object));
    if (object.kind == ObjectKind::Hit || object.kind == ObjectKind::Link || object.kind == ObjectKind::Cell)
        page.list(object.kind == ObjectKind::Cell ? "Neighbours" : "Cells", ObjectKind::Cell,
                  cellsOf(page.snapshot(), object));
    if (object.kind == ObjectKind::Cell) {
        page.checks(page.state().run().inspector().checkCell(hits[0], hits[1],
                                                             page.snapshot().graph().cells[object.index].pair));
    } else if (object.kind == ObjectKind::Link) {
        page.checks(page.state().run().inspector().checkLink(hits[0], hits[1], hits[2]));
        describeSeed(page, object);
    }
}

} // namespace

QString describeSelection(const AppState& state, const QString& extraHtml, std::size_t longestList) {
    if (!state.snapshot().event)
        return {};
    const auto& [objects, note] = state.selection().current();
    InspectorPage page(state, extraHtml, longestList);
    try {
        if (!note.empty())
            page.paragraph(rich::tinted(rich::escaped(note), Theme::current().changed));
        if (objects.empty())
            describeEvent(page);
        else if (objects.size() > 1)
            describeSeveral(page, objects);
        else if (objects.front().kind == ObjectKind::Track)
            describeTrack(page, objects.front().index);
        else
            describeOne(page, objects.front());
        return page.html();
    } catch (const Error& error) {
        return rich::escaped(error.what());
    }
}

} // namespace tracklens::gui
