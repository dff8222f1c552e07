#pragma once

#include "engine/io/EventSource.h"
#include "engine/model/Mask.h"

#include <optional>

namespace tracklens {

struct ReadOptions {
    std::string detector = {};             ///< a bundled NAME, a FILE or "derive"; empty to recognise it
    std::optional<double> cmPerUnit = {};  ///< of lengths whose column names no unit; else they are in mm
    std::optional<double> fieldTesla = {}; ///< the nominal field of a derived detector
    bool withTruth = true;                 ///< false leaves truth and particles unread
    std::pmr::memory_resource* hitMemory = std::pmr::get_default_resource(); ///< see Pipeline::hitMemory()
    std::vector<Mask> masks = {};
    std::vector<std::string> columns = {};     ///< each [hits:|truth:|particles:]NAME=TITLE; see ColumnNames.h
    std::vector<std::string> collections = {}; ///< the hit collections to read; empty for the usual choice
};

/// Reads events, keeping what those of one folder share. Any number of threads may call read() at once.
class EventReader {
public:
    /// Throws Error if the options name a detector that cannot be loaded, or a column in a wrong form.
    explicit EventReader(ReadOptions options = {});
    /// Reads as `other` does and shares its detectors, but under other masks.
    EventReader(const EventReader& other, std::vector<Mask> masks);
    ~EventReader();

    const std::vector<Mask>& masks() const { return m_masks; }

    /// Events of one detector share one Event::detector. Throws Error with the file, the line and the cause.
    std::shared_ptr<const Event> read(const EventSource& source) const;
    /// The same, in spite of ReadOptions::withTruth.
    std::shared_ptr<const Event> read(const EventSource& source, bool withTruth) const;

private:
    class Implementation;
    std::vector<Mask> m_masks;
    std::shared_ptr<Implementation> m_implementation;
};

/// The first event of a file, folder or archive.
std::shared_ptr<const Event> readEvent(const std::filesystem::path& input, const ReadOptions& options = {});

} // namespace tracklens
