#include "engine/model/Error.h"
#include "render/PolyData.h"
#include "render/export/SceneFiles.h"

#include <vtkAppendPolyData.h>
#include <vtkCellData.h>
#include <vtkFloatArray.h>
#include <vtkIntArray.h>
#include <vtkPolyData.h>
#include <vtkXMLPolyDataWriter.h>

namespace tracklens {
namespace {

template <class Array, class Value>
void addCellArray(vtkPolyData& data, const Collection& collection, const char* name, Value valueOf) {
    vtkNew<Array> array;
    array->SetName(name);
    for (const ObjectRef& object : collection.objects)
        array->InsertNextValue(valueOf(object));
    data.GetCellData()->AddArray(array);
}

} // namespace

std::string formatVtkPolyData(const Scene& scene, const Snapshot& snapshot) {
    const auto trackOf = [&](ObjectRef object) {
        return object.kind == ObjectKind::Track ? &snapshot.result->tracks[object.index] : nullptr;
    };
    vtkNew<vtkAppendPolyData> all;
    all->AddInputData(vtkNew<vtkPolyData>()); // an empty scene still gives a file
    for (const auto& collection : scene.collections) {
        if (!(collection->views & bit(ViewKind::Space)))
            continue;
        const auto data = toPolyData(*collection);
        addCellArray<vtkIntArray>(*data, *collection, "kind", [](ObjectRef o) { return static_cast<int>(o.kind); });
        addCellArray<vtkIntArray>(*data, *collection, "index", [](ObjectRef o) { return static_cast<int>(o.index); });
        addCellArray<vtkIntArray>(*data, *collection, "quality",
                                  [&](ObjectRef o) { return trackOf(o) ? static_cast<int>(trackOf(o)->quality) : -1; });
        addCellArray<vtkIntArray>(*data, *collection, "vertex",
                                  [&](ObjectRef o) { return trackOf(o) ? static_cast<int>(trackOf(o)->vertex) : -1; });
        addCellArray<vtkFloatArray>(*data, *collection, "pt_gev", [&](ObjectRef o) {
            return trackOf(o) && trackOf(o)->fit.valid() ? trackOf(o)->fit.helix.pt() : 0;
        });
        all->AddInputData(data);
    }
    vtkNew<vtkXMLPolyDataWriter> writer;
    writer->SetInputConnection(all->GetOutputPort());
    writer->SetDataModeToBinary();
    writer->WriteToOutputStringOn();
    if (writer->Write() == 0)
        throw Error("VTK could not write the scene");
    return writer->GetOutputString();
}

} // namespace tracklens
