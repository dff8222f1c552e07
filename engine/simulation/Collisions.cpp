#include "engine/simulation/Collisions.h"

#include <algorithm>
#include <array>

namespace tracklens {
namespace {

constexpr double etaReach = 4.5;
constexpr double chargedPerEta = 7;
/// A hard collision comes with this many times the soft particles of an average one.
constexpr double underlyingActivity = 2.4;
/// Per charged particle; only those that decay to two charged pions.
constexpr double shortKaonShare = 0.045;

Point momentumOf(double pt, double eta, double phi) {
    return pt * Point(std::cos(phi), std::sin(phi), std::sinh(eta));
}

/// dN/dpT ∝ pT·(1 + pT/scale)⁻⁷, Tsallis's form, whose mean is scale/2.
double softPt(double mean, Random& random) {
    const double numerator = random.gamma(2);
    return 2 * mean * numerator / random.gamma(5);
}

class CollisionBuilder {
public:
    CollisionBuilder(const GeneratorSettings& settings, const Point& beamSpot, Random random)
        : m_settings(settings), m_random(random) {
        const std::array shift{m_random.normal(), m_random.normal(), m_random.normal()};
        m_vertex = beamSpot + Point(settings.beamSigmaXy * shift[0], settings.beamSigmaXy * shift[1],
                                    settings.beamSigmaZ * shift[2]);
    }

    /// The multiplicity is negative binomial: a Poisson whose mean has a gamma distribution of this shape.
    void addSoftParticles(double activity, int shape) {
        const double mean = activity * 2 * etaReach * chargedPerEta * m_random.gamma(shape) / shape;
        for (int i = m_random.poisson(mean); i > 0; --i)
            addHadron(softMomentum(0.58));
        // The two photons of each neutral pion, of which there is one to two charged ones.
        for (int i = m_random.poisson(mean); i > 0; --i)
            m_flights.push_back(Flight::of(species::photon, 0, m_vertex, softMomentum(0.27)));
        for (int i = m_random.poisson(mean * shortKaonShare * m_settings.secondaries); i > 0; --i)
            addShortKaon(softMomentum(0.75));
    }

    void addJets() {
        double pt = 0;
        double phi = 0;
        for (int jet = 0; jet < m_settings.jets; ++jet) {
            if (jet % 2 == 0) {
                pt = m_settings.jetPt * std::pow(m_random.uniform(1e-4, 1), -0.25); // dN/dpT ∝ pT⁻⁵
                phi = m_random.azimuth();
            } else {
                phi += std::numbers::pi + 0.1 * m_random.normal();
            }
            fragment(momentumOf(pt, 1.2 * m_random.normal(), phi));
        }
    }

    void addZToMuons() {
        constexpr double zMass = 91.1876;
        constexpr double halfWidth = 2.4952 / 2;
        const double reach = std::atan(30 / halfWidth); // a Breit–Wigner, within 30 GeV of its peak
        const double mass = zMass + halfWidth * std::tan(m_random.uniform(-reach, reach));
        const double pt = softPt(14, m_random);
        const double phi = m_random.azimuth();
        const double rapidity = 2 * m_random.normal();
        double cosine = 0; // to the beam in the Z's frame, as 1 + cos²θ
        do
            cosine = m_random.uniform(-1, 1);
        while (!m_random.chance((1 + cosine * cosine) / 2));
        const Point momentum(pt * std::cos(phi), pt * std::sin(phi), std::hypot(mass, pt) * std::sinh(rapidity));
        decay(mass, momentum, m_vertex, species::muon, cosine);
    }

    std::vector<Flight> take() { return std::move(m_flights); }

private:
    Point softMomentum(double meanPt) {
        const double pt = softPt(meanPt, m_random);
        const double eta = m_random.uniform(-etaReach, etaReach);
        return momentumOf(pt, eta, m_random.azimuth());
    }

    void addHadron(const Point& momentum) {
        const double draw = m_random.uniform();
        const Species& kind = draw < 0.83 ? species::pion : draw < 0.94 ? species::kaon : species::proton;
        m_flights.push_back(Flight::of(kind, m_random.sign(), m_vertex, momentum));
    }

    void addShortKaon(const Point& momentum) {
        constexpr double mass = 0.497611;
        constexpr double decayLength = 2.6844; // cτ in cm
        const Point where = m_vertex + momentum / mass * (decayLength * m_random.gamma(1));
        decay(mass, momentum, where, species::pion, m_random.uniform(-1, 1));
    }

    /// Each hadron takes a share z of what is left, with dN/dz ∝ (1 − z)⁴, and a kick across the jet.
    void fragment(const Point& jet) {
        constexpr double kick = 0.35; // GeV, in each of two directions
        constexpr double chargedShare = 0.62;
        const Point axis = jet.normalized();
        for (double left = jet.norm(); left > 1;) {
            const double momentum = left * (1 - std::pow(m_random.uniform(), 0.2));
            left -= momentum;
            const Point hadron = momentum * smeared(axis, std::min(kick / momentum, 0.4), m_random);
            if (m_random.chance(chargedShare))
                addHadron(hadron);
            else
                m_flights.insert(m_flights.end(), 2, Flight::of(species::photon, 0, m_vertex, hadron / 2));
        }
    }

    /// Into two of opposite charge. `cosine` is that of the positive one's angle to z, in the parent's frame.
    void decay(double mass, const Point& momentum, const Point& where, const Species& daughter, double cosine) {
        const Point atRest = std::sqrt(mass * mass / 4 - daughter.mass * daughter.mass) *
                             deflected(Point::UnitZ(), std::acos(cosine), m_random.azimuth());
        const double energy = std::sqrt(mass * mass + momentum.squaredNorm());
        const Point boosted = atRest + momentum * (atRest.dot(momentum) / (mass * (energy + mass)) + 0.5);
        m_flights.push_back(Flight::of(daughter, 1, where, boosted));
        m_flights.push_back(Flight::of(daughter, -1, where, momentum - boosted));
    }

    const GeneratorSettings& m_settings;
    Random m_random;
    Point m_vertex;
    std::vector<Flight> m_flights;
};

std::vector<Flight> shootGun(const GeneratorSettings& gun, const Point& beamSpot, Random random) {
    constexpr std::array kinds{species::muon, species::pion, species::kaon, species::proton};
    const Point vertex = beamSpot + Point(gun.vertexX, gun.vertexY, gun.vertexZ);
    std::vector<Flight> flights;
    for (int i = 0; i < gun.count; ++i) {
        const double pt = gun.pt.low * std::pow(gun.pt.high / gun.pt.low, random.uniform());
        const double eta = random.uniform(gun.eta.low, gun.eta.high);
        const double phi = random.uniform(gun.phi.low, gun.phi.high);
        const int either = random.sign();
        const int charge = gun.charge == GunCharge::Both ? either : gun.charge == GunCharge::Positive ? 1 : -1;
        flights.push_back(
            Flight::of(kinds.at(static_cast<std::size_t>(gun.particle)), charge, vertex, momentumOf(pt, eta, phi)));
    }
    return flights;
}

} // namespace

std::vector<Flight> hardCollision(const GeneratorSettings& settings, const Point& beamSpot, Random random) {
    if (settings.process == HardProcess::None)
        return {};
    if (settings.process == HardProcess::Gun)
        return shootGun(settings, beamSpot, random);
    CollisionBuilder collision(settings, beamSpot, random);
    if (settings.process == HardProcess::Jets)
        collision.addJets();
    else
        collision.addZToMuons();
    collision.addSoftParticles(underlyingActivity, 6);
    return collision.take();
}

std::vector<Flight> softCollision(const GeneratorSettings& settings, const Point& beamSpot, Random random) {
    CollisionBuilder collision(settings, beamSpot, random);
    collision.addSoftParticles(1, 2);
    return collision.take();
}

} // namespace tracklens
