#include "gui/model/GeneratorState.h"

#include "engine/io/DetectorFile.h"
#include "engine/io/GeneratorFile.h"
#include "engine/simulation/Generator.h"
#include "gui/model/GeneratedFiles.h"

namespace tracklens::gui {

GeneratorState::GeneratorState(AppState& state) : m_state(state), m_detector(bundledDetectors().front()) {
    connect(&state.events(), &EventState::changed, this, &GeneratorState::followEvent);
    connect(&state, &AppState::activityChanged, this, [this] {
        if (m_state.activity() == Activity::Loading && isBusy())
            reset(m_settings); // the file was asked for later
        startIfIdle();
    });
}

void GeneratorState::followEvent() {
    const std::shared_ptr<const Event>& event = m_state.events().whole();
    if (!event || isBusy())
        return;
    m_detector = event->detector;
    if (std::exchange(m_followed, event).lock() != event && !m_state.events().isTemporary()) {
        const std::filesystem::path& hits = m_state.events().sources()[m_state.events().index()].hits.path;
        try {
            m_settings = loadGeneratorSettings(hits.parent_path() / generatorFileName);
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): most events were not generated
        }
    }
    emit changed();
}

void GeneratorState::change(const GeneratorSettings& settings) {
    m_settings = settings;
    if (m_state.activity() == Activity::Loading)
        m_state.cancel();
    m_isWanted = true;
    startIfIdle();
    emit changed();
}

void GeneratorState::changeDetector(std::shared_ptr<const Detector> detector) {
    m_detector = std::move(detector);
    change(m_settings);
}

void GeneratorState::generateWith(const GeneratorSettings& settings, std::shared_ptr<const Detector> detector,
                                  const Cuts& cuts, const std::function<void()>& whenShown) {
    if (m_state.activity() == Activity::Loading)
        m_state.cancel();
    m_settings = settings;
    m_detector = std::move(detector);
    start(cuts.settings, cuts, whenShown);
    emit changed();
}

void GeneratorState::reset(const GeneratorSettings& settings) {
    m_job.cancel();
    m_isWanted = false;
    m_settings = settings;
    emit changed();
}

void GeneratorState::startIfIdle() {
    // A reconstruction that takes long is not waited for: a lower pile-up may be what ends it.
    constexpr double longMilliseconds = 500;
    constexpr std::size_t manyHits = 40'000; // the time is that of the last event, which may have been emptier
    const bool isQuick = m_state.snapshot().result->milliseconds < longMilliseconds && m_state.events().isTemporary() &&
                         m_state.currentEvent()->hits.size() < manyHits;
    if (!m_isWanted || m_job.isBusy() || (m_state.isBusy() && isQuick))
        return;
    const CommonOptions& options = m_state.options();
    const bool sameDetector = m_state.currentEvent() && m_state.currentEvent()->detector == m_detector;
    start(sameDetector
              ? m_state.settings()
              : Settings{{}, options.field.value_or(Field::alongZ(m_detector->nominalField)), options.beamSpot});
}

void GeneratorState::start(const Settings& conditions, const std::optional<Cuts>& cuts,
                           const std::function<void()>& whenShown) {
    m_isWanted = false;
    const auto finish = [this] {
        followEvent(); // the user may have kept the old detector for the sake of its cuts
        startIfIdle();
        emit changed();
    };
    m_job.start(
        [=, this, settings = m_settings, detector = m_detector](const std::stop_token& stop) -> Job::Continuation {
            const auto event = Generator(detector, settings, conditions.field, conditions.beamSpot).generate(1, stop);
            event->name = "generated";
            event->provenance.stated = {conditions.field, conditions.beamSpot};
            event->provenance.unitSource = Source::File;
            Loaded made = withTemporaryFiles(event, settings);
            made.cuts = cuts;
            made.whenShown = whenShown;
            return [this, finish, made] {
                m_state.show(made);
                finish();
            };
        },
        [this, finish](const QString& problem) {
            emit m_state.failed("The event was not generated: " + problem);
            finish();
        });
}

} // namespace tracklens::gui
