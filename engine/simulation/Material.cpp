#include "engine/simulation/Material.h"

#include <algorithm>

namespace tracklens {
namespace {

constexpr double gramsPerRadiationLength = 21.8; // per cm², of silicon
constexpr double leastIonisation = 0.00166;      // GeV·cm²/g
/// Radiation length over nuclear interaction length, between silicon's 0.2 and carbon's 0.5.
constexpr double nuclearLengthRatio = 0.35;
/// Delta rays above an energy T number this over T·β², per g/cm².
constexpr double deltaRayRate = 7.7e-5;    // GeV
constexpr double softestDeltaRay = 0.0004; // GeV; softer ones stay in their module

double momentumAt(double kineticEnergy, const Species& kind) {
    return std::sqrt(kineticEnergy * (kineticEnergy + 2 * kind.mass));
}

Flight leaving(const Flight& parent, const Species& kind, int charge, const Point& direction, double momentum) {
    return {kind, charge, parent.position, direction, momentum};
}

void convert(const Flight& photon, Random& random, std::vector<Flight>& secondaries) {
    const double share = random.uniform(0.01, 0.99);
    secondaries.push_back(leaving(photon, species::electron, 1, photon.direction, share * photon.momentum));
    secondaries.push_back(leaving(photon, species::electron, -1, photon.direction, (1 - share) * photon.momentum));
}

/// A few pions, more at higher energy, share two thirds of the momentum at most; the rest is neutral.
void breakNucleus(const Flight& hadron, Random& random, std::vector<Flight>& secondaries) {
    constexpr double kick = 0.25; // GeV
    const int count = 1 + random.poisson(1.5 * std::log(1 + hadron.momentum));
    double left = hadron.momentum * 2 / 3;
    for (int i = 0; i < count; ++i) {
        const double momentum = left * (1 - std::pow(random.uniform(), 1.0 / (count - i)));
        left -= momentum;
        const Point direction = smeared(hadron.direction, std::min(kick / momentum, 1.0), random);
        secondaries.push_back(leaving(hadron, species::pion, random.sign(), direction, momentum));
    }
}

/// dN/dT ∝ 1/T², up to the most that the particle can give to an electron.
void knockOutElectron(const Flight& flight, Random& random, std::vector<Flight>& secondaries) {
    const double mass = species::electron.mass;
    const double betaGamma = flight.momentum / flight.species.mass;
    const double most = std::min(2 * mass * betaGamma * betaGamma, (flight.energy() - flight.species.mass) / 2);
    const double energy = softestDeltaRay / random.uniform();
    if (energy > most)
        return;
    const double momentum = momentumAt(energy, species::electron);
    const double angle = std::acos(std::min(energy / (momentum * flight.beta()), 1.0));
    const Point direction = deflected(flight.direction, angle, random.azimuth());
    secondaries.push_back(leaving(flight, species::electron, -1, direction, momentum));
}

} // namespace

bool scatterAndSlow(Flight& flight, double radiationLengths, const GeneratorSettings& settings, Random& random) {
    if (flight.charge == 0 || radiationLengths <= 0)
        return true;
    const double beta = flight.beta();
    // Highland's formula, as the Particle Data Group gives it.
    const double angle = 0.0136 / (beta * flight.momentum) * std::sqrt(radiationLengths) *
                         (1 + 0.038 * std::log(radiationLengths / (beta * beta)));
    flight.direction = smeared(flight.direction, settings.scattering * angle, random);
    const double loss = leastIonisation * gramsPerRadiationLength * radiationLengths / (beta * beta);
    const double left = flight.energy() - flight.species.mass - settings.energyLoss * loss;
    if (left <= 0)
        return false;
    flight.momentum = momentumAt(left, flight.species);
    return true;
}

bool makeSecondaries(const Flight& flight, double radiationLengths, const GeneratorSettings& settings, Random& random,
                     std::vector<Flight>& secondaries) {
    const auto happens = [&](double perRadiationLength) {
        return random.chance(-std::expm1(-settings.secondaries * perRadiationLength * radiationLengths));
    };
    if (flight.species == species::photon) {
        if (!happens(7.0 / 9))
            return true;
        convert(flight, random, secondaries);
        return false;
    }
    if (flight.species.isHadron && happens(nuclearLengthRatio)) {
        breakNucleus(flight, random, secondaries);
        return false;
    }
    if (happens(deltaRayRate * gramsPerRadiationLength / (softestDeltaRay * flight.beta() * flight.beta())))
        knockOutElectron(flight, random, secondaries);
    return true;
}

} // namespace tracklens
