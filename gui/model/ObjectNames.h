#pragma once

#include "render/Snapshot.h"

#include <QUrl>

namespace tracklens::gui {

/// Such as "Track 12" or "Hit 4071"; a hit goes by the input's id. Plain text.
QString nameOf(const Snapshot& snapshot, ObjectRef object);

/// Such as "BPix1", "BPix1, masked" or "not reconstructed". Plain text.
QString layerOfHit(const Event& event, Index hit);

/// The figures that follow an object's name. Plain text.
QString figuresOf(const Snapshot& snapshot, ObjectRef object);

/// The name and the main figures, on one line of plain text.
QString summaryOf(const Snapshot& snapshot, ObjectRef object);

/// A rich-text link that selects the object, and the way back from its address.
QString linkTo(const Snapshot& snapshot, ObjectRef object);
ObjectRef linkedObject(const QUrl& url);

} // namespace tracklens::gui
