#include "engine/simulation/Generator.h"

#include "engine/model/Error.h"
#include "engine/simulation/Collisions.h"
#include "engine/simulation/Material.h"
#include "engine/simulation/ModuleLayout.h"
#include "engine/simulation/Navigator.h"
#include "engine/simulation/Sensor.h"

#include <algorithm>

namespace tracklens {
namespace {

/// A particle that curls is followed for three turns.
constexpr double mostTurn = 6 * std::numbers::pi;
constexpr int mostCrossings = 200;
/// Of one primary particle. It bounds a shower in very thick layers.
constexpr std::size_t mostSecondaries = 250;

/// Each has random numbers of its own, so that a change to one effect leaves the others as they were.
enum Stream : std::uint8_t { Kinematics, Scattering, Secondaries, Measurement, Transport };

std::vector<Module> modulesFor(Detector detector, const GeneratorSettings& settings) {
    if (!settings.realModules && std::ranges::none_of(detector.layers, hasTiltedModules)) {
        for (Layer& layer : detector.layers)
            layer.rings.clear();
    }
    return layOutModules(detector, settings.moduleWidth);
}

} // namespace

class Generator::Run {
public:
    Run(const Generator& generator, Event& event)
        : m_generator(generator), m_settings(generator.m_settings), m_event(event) {}

    void addCollision(std::uint64_t collision, const Random& random) {
        const auto collide = collision == 1 ? hardCollision : softCollision;
        std::uint64_t number = 0;
        for (const Flight& primary : collide(m_settings, toPoint(m_generator.m_beamSpot), random.branch(Kinematics))) {
            const Random ofFamily = random.branch(Transport).branch(++number);
            if (isLeftOut(primary))
                continue;
            m_family = {primary};
            // The id is ACTS's barcode: collision, primary particle, and a count of that one's secondaries.
            for (std::size_t member = 0; member < std::min(m_family.size(), mostSecondaries); ++member)
                follow(member, collision << 52 | number << 24 | member, ofFamily.branch(member));
        }
    }

    void addNoise(Random random) {
        const std::vector<Module>& modules = *m_event.modules;
        for (int i = 0; i < m_settings.noise && !modules.empty(); ++i) {
            const auto frame = static_cast<Index>(random.uniform() * static_cast<double>(modules.size()));
            record(measureNoise(modules[frame], layerOf(frame), m_settings, random), frame, noIndex);
        }
    }

    /// Hits are listed by module and place, as a detector reads them out, so their order tells nothing of the truth.
    void finish() {
        std::ranges::stable_sort(m_hits, {}, [](const auto& owned) {
            return std::tuple(owned.first.frame, owned.first.position.z, owned.first.position.x);
        });
        for (const auto& [hit, particle] : m_hits) {
            m_event.hits.push_back(hit);
            m_event.hitIds.push_back(std::ssize(m_event.hits));
            m_event.truth.particleOfHit.push_back(particle);
        }
    }

private:
    const Layer& layerOf(Index frame) const { return m_event.detector->layers[(*m_event.modules)[frame].layer]; }

    bool isLeftOut(const Flight& primary) const {
        return primary.momentum * primary.direction.head<2>().norm() < m_settings.minPt ||
               (m_settings.maxEta > 0 && std::fabs(primary.direction.z()) > std::tanh(m_settings.maxEta));
    }

    void record(Hit hit, Index frame, Index particle) {
        hit.frame = frame;
        m_hits.emplace_back(hit, particle);
    }

    void follow(std::size_t member, std::uint64_t id, const Random& random) {
        const Flight start = m_family[member];
        const std::size_t hitsBefore = m_hits.size();
        Flight flight = start;
        std::optional<simulation::Crossing> crossing;
        std::uint16_t lastLayer = noLayer;
        double turn = mostTurn;
        for (int count = 0; count < mostCrossings; ++count) {
            crossing = m_generator.m_navigator->advance(flight, m_generator.m_field.view(), crossing, turn);
            if (!crossing)
                break;
            const auto stream = [&](Stream purpose) { return random.branch(purpose).branch(count); };
            if (crossing->module != noIndex && flight.charge != 0)
                measure(flight, crossing->module, lastLayer, stream(Measurement));
            Random forSecondaries = stream(Secondaries);
            Random forScattering = stream(Scattering);
            const std::size_t firstNew = m_family.size();
            const bool survives =
                makeSecondaries(flight, crossing->radiationLengths, m_settings, forSecondaries, m_family);
            // A secondary starts just off the surface that made it.
            for (std::size_t i = firstNew; i < m_family.size(); ++i)
                m_family[i].position += 1e-4 * m_family[i].direction;
            if (!survives || !scatterAndSlow(flight, crossing->radiationLengths, m_settings, forScattering))
                break;
        }
        if (start.charge != 0 && (member == 0 || m_hits.size() > hitsBefore))
            m_event.truth.particles.push_back({id, toVector3(start.position),
                                               toVector3(start.momentum * start.direction),
                                               static_cast<float>(start.charge), start.charge * start.species.pdgCode});
    }

    void measure(const Flight& flight, Index frame, std::uint16_t& lastLayer, Random random) {
        const Module& module = (*m_event.modules)[frame];
        if (random.chance(m_settings.inefficiency) || (!m_settings.overlaps && module.layer == lastLayer))
            return;
        lastLayer = module.layer;
        record(measureCrossing(flight.position, flight.direction, module, layerOf(frame), m_settings, random), frame,
               m_event.truth.particles.size());
    }

    const Generator& m_generator;
    const GeneratorSettings& m_settings;
    Event& m_event;
    std::vector<Flight> m_family; ///< a primary particle, and then its secondaries
    std::vector<std::pair<Hit, Index>> m_hits;
};

Generator::Generator(std::shared_ptr<const Detector> detector, const GeneratorSettings& settings, Field field,
                     const Vector3& beamSpot)
    : m_detector(std::move(detector)), m_settings(settings), m_field(std::move(field)), m_beamSpot(beamSpot) {
    for (const GeneratorSetting& setting : generatorSettingTable()) {
        if (!setting.accepts(setting.get(settings)))
            throw Error("the generator's setting " + std::string(setting.key) + " is out of its range");
    }
    m_modules = std::make_shared<const std::vector<Module>>(modulesFor(*m_detector, settings));
    m_navigator = std::make_unique<const Navigator>(*m_detector, *m_modules);
}

Generator::Generator(const std::shared_ptr<const Detector>& detector, const GeneratorSettings& settings)
    : Generator(detector, settings, Field::alongZ(detector->nominalField)) {}

Generator::~Generator() = default;

std::shared_ptr<Event> Generator::generate(std::uint64_t number, const std::stop_token& stop) const {
    auto event = std::make_shared<Event>();
    const std::string digits = std::to_string(number);
    event->name = "event" + std::string(9 - std::min<std::size_t>(digits.size(), 9), '0') + digits;
    event->detector = m_detector;
    event->modules = m_modules;
    const Random random = Random(m_settings.seed).branch(number);
    Run run(*this, *event);
    for (int collision = 1; collision <= 1 + m_settings.pileUp; ++collision) {
        if (stop.stop_requested())
            throw Cancelled();
        run.addCollision(collision, random.branch(collision));
    }
    run.addNoise(random.branch(0));
    run.finish();
    return event;
}

} // namespace tracklens
