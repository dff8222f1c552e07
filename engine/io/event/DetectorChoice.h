#pragma once

#include "engine/io/event/Derivation.h"
#include "engine/io/event/EventFiles.h"
#include "engine/io/event/HitPool.h"

namespace tracklens {

/// Finds the detector of each event: the user's, the one beside the hits, a bundled one that fits, or one that is
/// derived for its folder. Any number of threads may use it at once. All functions throw Error.
class DetectorChoice {
public:
    /// `files` must outlive it.
    DetectorChoice(const ReadOptions& options, EventFiles& files);

    /// Adds to the notes and the provenance, and may give the hits the layer ids of the user's detector.
    std::shared_ptr<const Detector> of(const EventSource& source, EventTables& tables);

private:
    /// Nothing is derived if the folder is of a bundled detector, or of none.
    struct Folder {
        std::optional<DerivedDetector> derived;
        HitPool pool;
    };

    std::shared_ptr<const Detector> beside(const InputFile& hitsFile, EventTables& tables);
    std::shared_ptr<const Detector> withoutHits(const EventSource& source, EventTables& tables);
    std::shared_ptr<const DerivedDetector> derivedForFolder(const EventSource& source, EventTables& tables);
    Folder surveyFolder(const EventSource& largest, const std::vector<EventSource>& all);
    EventTables readWhole(const EventSource& source);
    std::optional<double> fieldFor(const EventTables& tables) const;

    EventFiles& m_files;
    bool m_mustDerive;
    std::optional<double> m_fieldTesla;
    std::shared_ptr<const Detector> m_chosen;
    FileCache<Detector> m_beside;
    FileCache<DerivedDetector> m_derived;
    FileCache<Folder> m_folders;
};

} // namespace tracklens
