// Names objects, and links to them.

#include "gui/model/ObjectNames.h"
#include "gui/model/Text.h"
#include "render/SceneOptions.h"
#include "render/Shapes.h"

namespace tracklens::gui {
namespace {

QString layerName(const Event& event, std::uint16_t layer) {
    return layer == noLayer ? "not reconstructed" : toQString(event.detector->layers[layer].name);
}

QString kinematics(double pt, double eta, double phi) {
    return QString("pT %1 GeV, η %2, φ %3").arg(fixedText(pt, 2), fixedText(eta, 2), fixedText(phi, 2));
}

} // namespace

QString figuresOf(const Snapshot& snapshot, ObjectRef object) {
    const Event& event = *snapshot.event;
    switch (object.kind) {
    case ObjectKind::Hit:
        return layerOfHit(event, object.index);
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

QString layerOfHit(const Event& event, Index hit) {
    return layerName(event, withoutMasks(event).hits[hit].layer) + (isMasked(event, hit) ? ", masked" : "");
}

QString summaryOf(const Snapshot& snapshot, ObjectRef object) {
    return nameOf(snapshot, object) + ": " + figuresOf(snapshot, object);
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

} // namespace tracklens::gui
