#pragma once

#include "render/Scene.h"

#include <vtkSmartPointer.h>

class vtkPolyData; // NOLINT(readability-identifier-naming)

namespace tracklens {

/// One VTK cell for each primitive, with the colours as RGBA point scalars.
vtkSmartPointer<vtkPolyData> toPolyData(const Collection& collection);

} // namespace tracklens
