// tracklens._engine, on which the package's Python files are built. Its stub, _engine.pyi, says what each part does.

#include "engine/analysis/ImportedTracks.h"
#include "engine/analysis/Validation.h"
#include "engine/analysis/tables/ObjectTables.h"
#include "engine/cli/OutputFolder.h"
#include "engine/cli/SampleJson.h"
#include "engine/cli/TuningArguments.h"
#include "engine/config/ParameterAccess.h"
#include "engine/io/DetectorFile.h"
#include "engine/io/PresetFile.h"
#include "engine/io/Samples.h"
#include "engine/python/bindings/Columns.h"
#include "engine/python/bindings/Interruptible.h"
#include "engine/python/bindings/Run.h"
#include "engine/reco/vertices/VertexFinder.h"
#include "engine/tuning/Scan.h"
#include "engine/tuning/training/Training.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace tracklens::python {
namespace {

namespace nb = nanobind;
using Path = std::filesystem::path;
using Stop = const std::stop_token&;
using Words = std::vector<std::string>;

/// Names and messages quote the user's files, which need not be UTF-8.
nb::str textOf(std::string_view text) {
    return nb::steal<nb::str>(
        PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "surrogateescape"));
}

nb::list textsOf(const Words& texts) {
    nb::list list;
    for (const std::string& text : texts)
        list.append(textOf(text));
    return list;
}

InputFile fileOf(const std::string& name, const nb::bytes& text) {
    return text.size() == 0 ? InputFile{} : InputFile::inMemory(name, {text.c_str(), text.size()});
}

void bindErrors(nb::module_& module) {
    PyObject* type = PyErr_NewExceptionWithDoc("tracklens.Error", "A failure whose message names the cause.",
                                               PyExc_RuntimeError, nullptr);
    module.attr("Error") = nb::borrow(type);
    const auto translate = [](const std::exception_ptr& thrown, void* raised) {
        try {
            std::rethrow_exception(thrown);
        } catch (const Error& error) {
            PyErr_SetObject(static_cast<PyObject*>(raised), textOf(error.what()).ptr());
        }
    };
    nb::register_exception_translator(translate, type);
}

void bindEvents(nb::module_& module) {
    nb::class_<Options>(module, "Options")
        .def("__init__",
             [](Options* self, const std::vector<Path>& words) { new (self) Options({words.begin(), words.end()}); })
        .def("notes", [](const Options& self) { return textsOf(self.common().notes); });

    nb::class_<EventSet>(module, "EventSet")
        .def_static("of_files",
                    [](const std::vector<Path>& inputs, const Options& options) {
                        const ReadOptions& reading = options.common().reading;
                        return interruptible([&](Stop) {
                            return std::make_shared<EventSet>(findEvents(inputs, reading.columns), reading);
                        });
                    })
        .def_static(
            "of_texts",
            [](const std::string& name, const nb::bytes& hits, const nb::bytes& particles, const Options& options) {
                EventSource source;
                source.name = name;
                source.hits = fileOf("the hit arrays", hits);
                source.particles = fileOf("the particle arrays", particles);
                return std::make_shared<EventSet>(std::vector{source}, options.common().reading);
            })
        .def("names",
             [](const EventSet& self) {
                 nb::list names;
                 for (const EventSource& source : self.sources())
                     names.append(textOf(source.name));
                 return names;
             })
        .def("read", [](const std::shared_ptr<const EventSet>& self, std::size_t index) {
            return interruptible([&](Stop) { return std::make_shared<OpenEvent>(self, index); });
        });

    nb::class_<OpenEvent>(module, "OpenEvent")
        .def("detector", [](const OpenEvent& self) { return textOf(self.event()->detector->name); })
        .def("hit_count", [](const OpenEvent& self) { return self.event()->hits.size(); })
        .def("has_truth", [](const OpenEvent& self) { return self.event()->hasTruth(); })
        .def("notes", [](const OpenEvent& self) { return textsOf(self.event()->notes); })
        .def("own_tracks", [](const OpenEvent& self) { return textOf(self.event()->provenance.ownTracks); })
        .def("file", [](const OpenEvent& self) { return self.source().hits.path; })
        .def("collections", [](const OpenEvent& self) {
            nb::dict collections;
            for (const HitCollection& collection : self.event()->provenance.collections)
                collections[textOf(collection.name)] = collection.isUsed;
            return collections;
        });

    nb::class_<TrackFiles>(module, "TrackFiles")
        .def("__init__", [](TrackFiles* self, const Path& path, const OpenEvent& open) {
            const std::vector<EventSource>& sources = open.set().sources();
            new (self) TrackFiles(path, sources, &open.source() - sources.data(), open.set().collections());
        });
}

nb::dict tableOf(const Run& run, const std::string& name, bool withAll, const std::string& filter, Pipeline& pipeline) {
    const std::optional<TableKind> kind = parseTableKind(name);
    if (!kind)
        throw Error(concat("there is no table ", excerpt(name), ", only ",
                           joined(Words(tableNames.begin(), tableNames.end()))));
    const auto [table, passes] =
        interruptible([&](Stop stop) { return run.table(*kind, withAll, filter, pipeline, stop); });
    const bool zeroIsParticle = std::ranges::count(run.open->event()->truth.particles, 0, &Particle::id) > 0;
    return columnsOf(table, passes, zeroIsParticle ? ~std::uint64_t{0} : 0);
}

void bindRuns(nb::module_& module) {
    using OpenPointer = const std::shared_ptr<const OpenEvent>&;
    using OptionsPointer = const std::shared_ptr<const Options>&;

    nb::class_<Pipeline>(module, "Pipeline")
        .def("__init__",
             [](Pipeline* self, const Options& options) {
                 const nb::gil_scoped_release release;
                 new (self) Pipeline(options.common().engine);
             })
        .def("backend", [](const Pipeline& self) { return self.backend().name; });

    nb::class_<Run>(module, "Run")
        .def_static("settle",
                    [](OpenPointer open, OptionsPointer options, const Words& assignments) {
                        return interruptible([&](Stop stop) { return Run(open, options, assignments, stop); });
                    })
        .def_static(
            "reconstruct",
            [](OpenPointer open, OptionsPointer options, const Words& assignments, Pipeline& pipeline, bool useCache) {
                return interruptible([&](Stop stop) {
                    Run run(open, options, assignments, stop);
                    run.result = pipeline.run(open->event(), run.settings,
                                              {options->selection().match.minQuality, false, useCache, stop});
                    return run;
                });
            })
        .def("take_files",
             [](Run& self, const TrackFiles& files) {
                 self.result = interruptible([&](Stop) {
                     return importTracks(files.read(self.open->source()), self.open->event(), self.settings);
                 });
             })
        .def("take_text",
             [](Run& self, const nb::bytes& text) {
                 const std::string_view view(text.c_str(), text.size());
                 self.result = interruptible([&](Stop) {
                     return importTracks(parseTracks(view, "the track arrays"), self.open->event(), self.settings);
                 });
             })
        .def("table", tableOf)
        .def(
            "explain",
            [](const Run& self, std::optional<std::uint64_t> id, bool withRecovery, Pipeline& pipeline) {
                return interruptible([&](Stop stop) { return self.explain(id, withRecovery, pipeline, stop); });
            },
            nb::arg("id").none(), nb::arg("with_recovery"), nb::arg("pipeline"))
        .def("notes",
             [](const Run& self) {
                 Words notes = notesOn(self.sample->conditions, self.sample->survey);
                 if (self.result.imported)
                     std::ranges::copy(self.result.imported->notes, std::back_inserter(notes));
                 return textsOf(notes);
             })
        .def("findings",
             [](const Run& self) {
                 nb::list texts;
                 for (const Finding& finding : self.sample->findings)
                     texts.append(textOf(finding.text()));
                 return texts;
             })
        .def("conditions", [](const Run& self) { return jsonText(reportOf(*self.sample)); })
        .def("preset",
             [](const Run& self) { return formatPreset(self.settings.parameters, *self.open->event()->detector); })
        .def("milliseconds", [](const Run& self) { return self.result.milliseconds; })
        .def("stages", [](const Run& self) {
            nb::list stages;
            for (const Stage stage : allStages) {
                const StageReport& report = self.result.stage(stage);
                stages.append(
                    nb::make_tuple(textOf(stageName(stage)), report.count, report.milliseconds, report.cached));
            }
            return stages;
        });
}

/// The runs have no results yet.
Testbed testbedOf(const std::vector<Run>& runs) {
    const Run& first = runs.at(0);
    Testbed testbed{{}, first.settings, first.options->selection(), first.options->common().engine};
    for (const Run& run : runs) {
        testbed.events.push_back(run.open->event());
        validate(EventList{testbed.events.front(), testbed.events.back()});
        checkSameConditions(*first.sample, *run.sample);
    }
    return testbed;
}

std::string scanCuts(const std::vector<Run>& runs, const Words& varied, std::size_t steps) {
    return interruptible([&](Stop stop) {
        const Testbed testbed = testbedOf(runs);
        TuningArguments arguments;
        arguments.varied = varied;
        Scan scan = planScan(arguments.variedCuts(testbed), steps);
        TrialRunner runner(testbed, scan.cuts);
        runScan(scan, runner, stop);
        return formatScanCsv(scan);
    });
}

/// Writes the preset, and returns the report.
std::string train(const std::vector<Run>& runs, const Path& out, const TrainingPlan& plan) {
    checkWritable(out);
    const Testbed testbed = testbedOf(runs);
    try {
        const Training training = interruptible([&](Stop stop) { return trainSelector(testbed, plan, {}, stop); });
        savePreset(out, training.parameters, *testbed.events.front()->detector);
        return trainingText(training);
    } catch (const SelectorRefused& refusal) {
        throw Error(concat(refusal.what(), '\n', refusal.figures));
    }
}

/// Each row of `tracks` has the members of a TrackAtBeam. Returns the table of vertices, and each track's.
nb::tuple verticesOf(const nb::ndarray<const float, nb::shape<-1, 5>, nb::c_contig>& tracks, const Words& assignments) {
    Event event;
    event.detector = bundledDetectors().front(); // the finder reads no parameter that depends on it
    Settings settings = defaultSettings(*event.detector);
    for (const std::string& assignment : assignments)
        applyAssignment(settings.parameters, assignment);
    std::vector<TrackAtBeam> given(tracks.shape(0));
    for (std::size_t i = 0; i < given.size(); ++i)
        given[i] = {tracks(i, 0), tracks(i, 1), tracks(i, 2), tracks(i, 3), tracks(i, 4)};
    const FoundVertices found = interruptible([&](Stop) { return findVertices(given, settings.parameters); });
    Result result;
    result.vertices = found.vertices;
    const DataTable table = makeTable(TableKind::Vertices, {&event, &settings, &result});
    std::vector<std::int64_t> ofTrack(given.size());
    std::ranges::transform(found.vertexOfTrack, ofTrack.begin(),
                           [](Index vertex) { return vertex == noIndex ? -1 : std::int64_t{vertex}; });
    return nb::make_tuple(columnsOf(table, std::vector<char>(table.rowCount(), 1), 0), arrayOf(std::move(ofTrack)));
}

void bindFigures(nb::module_& module) {
    nb::class_<Validation>(module, "Validation")
        .def(nb::init())
        .def("add",
             [](Validation& self, const Run& run) {
                 const nb::gil_scoped_release release;
                 self.addFigures(validationOf(*run.truth(), run.result));
             })
        .def("particles", [](const Validation& self) { return self.score.particles; })
        .def("figures", [](const Validation& self, bool byTracks) {
            nb::list figures;
            for (const Figure& figure : byTracks ? figuresByTracksOf(self.score) : figuresOf(self))
                figures.append(nb::make_tuple(textOf(figure.key), figure.value, figure.error));
            return figures;
        });
    module.def("scan", scanCuts);
    nb::class_<TrainingPlan>(module, "TrainingPlan")
        .def(nb::init())
        .def_rw("hold_out", &TrainingPlan::holdOut)
        .def_rw("seed", &TrainingPlan::seed)
        .def_rw("keep_cuts", &TrainingPlan::keepCuts)
        .def_rw("min_score", &TrainingPlan::minScore);
    module.def("train", train);
    module.def("find_vertices", verticesOf);
}

} // namespace
} // namespace tracklens::python

NB_MODULE(_engine, module) {
    using namespace tracklens;
    nanobind::set_leak_warnings(false); // a thread's pipelines outlive the module
    module.attr("version") = TRACKLENS_VERSION;
    module.def("set_prefix", setInstallPrefix);
    python::bindErrors(module);
    python::bindEvents(module);
    python::bindRuns(module);
    python::bindFigures(module);
}
