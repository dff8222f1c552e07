#pragma once

#include "engine/model/Event.h"
#include "engine/model/Field.h"
#include "engine/simulation/GeneratorSettings.h"

#include <stop_token>

namespace tracklens {

class Navigator;

/// Makes events with truth in one detector. Any number of threads may call generate() at once.
class Generator {
public:
    /// Particles bend in the field's z component. Throws Error if a setting is out of its range.
    Generator(std::shared_ptr<const Detector> detector, const GeneratorSettings& settings, Field field,
              const Vector3& beamSpot = {});
    /// In the detector's nominal field.
    Generator(const std::shared_ptr<const Detector>& detector, const GeneratorSettings& settings);
    ~Generator();

    /// Event `number`, named as event000000001 is. It depends on nothing but the number and the constructor's
    /// arguments; more pile-up leaves the earlier collisions as they were. Throws Cancelled.
    std::shared_ptr<Event> generate(std::uint64_t number = 1, const std::stop_token& stop = {}) const;

private:
    class Run;

    std::shared_ptr<const Detector> m_detector;
    GeneratorSettings m_settings;
    Field m_field;
    Vector3 m_beamSpot;
    std::shared_ptr<const std::vector<Module>> m_modules;
    std::unique_ptr<const Navigator> m_navigator;
};

} // namespace tracklens
