#pragma once

// The content of files for other programs. Each holds what the 3D view shows.

#include "render/Scene.h"
#include "render/Snapshot.h"

namespace tracklens {

/// glTF 2.0 in one file, in metres, with a named node for each collection.
std::string formatGltf(const Scene& scene);

/// VTK XML PolyData (.vtp) in cm. Each cell carries its object's kind and index, and a track's pT and quality.
std::string formatVtkPolyData(const Scene& scene, const Snapshot& snapshot);

/// The event format of the Phoenix display, in mm and MeV.
std::string formatPhoenix(const Scene& scene, const Snapshot& snapshot);

} // namespace tracklens
