#include "render/PolyData.h"

#include <vtkCellArray.h>
#include <vtkFloatArray.h>
#include <vtkIdTypeArray.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkUnsignedCharArray.h>

#include <cstring>
#include <numeric>

namespace tracklens {

vtkSmartPointer<vtkPolyData> toPolyData(const Collection& collection) {
    const auto cornerCount = static_cast<vtkIdType>(collection.corners.size());
    const std::size_t cornersEach = collection.cornersEach();

    vtkNew<vtkFloatArray> coordinates;
    coordinates->SetNumberOfComponents(3);
    coordinates->SetNumberOfTuples(cornerCount);
    std::memcpy(coordinates->GetPointer(0), collection.corners.data(), cornerCount * sizeof(Vector3));
    vtkNew<vtkPoints> points;
    points->SetData(coordinates);

    // Colours on cells would cost a texture look-up for every pixel.
    vtkNew<vtkUnsignedCharArray> colours;
    colours->SetName("colour");
    colours->SetNumberOfComponents(4);
    colours->SetNumberOfTuples(cornerCount);
    unsigned char* channel = colours->GetPointer(0);
    for (const Rgba& colour : collection.colours) {
        for (std::size_t corner = 0; corner < cornersEach; ++corner, channel += sizeof(Rgba))
            std::memcpy(channel, &colour, sizeof(Rgba));
    }

    vtkNew<vtkIdTypeArray> connectivity;
    connectivity->SetNumberOfValues(cornerCount);
    std::iota(connectivity->GetPointer(0), connectivity->GetPointer(0) + cornerCount, vtkIdType{0});
    vtkNew<vtkCellArray> cells;
    cells->SetData(static_cast<vtkIdType>(cornersEach), connectivity);

    auto data = vtkSmartPointer<vtkPolyData>::New();
    data->SetPoints(points);
    data->GetPointData()->SetScalars(colours);
    if (collection.shape == Shape::Points)
        data->SetVerts(cells);
    else if (collection.shape == Shape::Lines)
        data->SetLines(cells);
    else
        data->SetPolys(cells);
    return data;
}

} // namespace tracklens
