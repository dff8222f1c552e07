#pragma once

#include "engine/io/InputFile.h"

#include <memory>
#include <vector>

namespace tracklens {

/// The files of one event. All but `hits` may be empty.
struct EventSource {
    std::string name; ///< NAME of NAME-hits.csv
    InputFile hits;
    InputFile truth;
    InputFile particles;
    InputFile pixels;         ///< TrackML's cells file
    InputFile simulatedHits;  ///< the truth of ACTS space points
    InputFile measurementMap; ///< from space points to simulated hits, where they do not go row by row
    InputFile modules;        ///< detectors.csv
    /// The largest event of the same folder, if that is another: it names a derived detector.
    std::shared_ptr<const EventSource> largestSibling;
    InputFile conditions = {}; ///< conditions.toml
    /// Which event of its files this is, if they hold several: the values of their run, lumi and event columns.
    std::string key = {};
    /// All the events of its folder, without their own siblings, if there are several. They share a derived detector.
    std::shared_ptr<const std::vector<EventSource>> siblings = {};
    InputFile measurements = {};  ///< ACTS's, in the frames of `modules`
    bool isImported = false;      ///< `hits` is a ROOT or Parquet file, whose importer finds the companions
    InputFile ownConditions = {}; ///< what such a file states, as the text of a conditions.toml
};

/// Where its hits lie, on disk or in an archive.
std::filesystem::path folderOf(const EventSource& source);

/// The events of hits files, folders and zip archives, in the order of the inputs and then by name. Only ROOT and
/// Parquet files, and those with an event column, are read to list their events; `columns` are those of ReadOptions.
/// Throws Error if an input is missing or holds no event.
std::vector<EventSource> findEvents(const std::vector<std::filesystem::path>& inputs,
                                    const std::vector<std::string>& columns);
std::vector<EventSource> findEvents(const std::vector<std::filesystem::path>& inputs);

} // namespace tracklens
