#include "engine/simulation/Generator.h"
#include "engine/analysis/Validation.h"
#include "engine/io/DetectorFile.h"
#include "engine/io/EventReader.h"
#include "engine/io/EventWriter.h"
#include "engine/io/GeneratorFile.h"
#include "engine/io/PresetFile.h"
#include "engine/io/text/Strings.h"
#include "engine/reco/Pipeline.h"
#include "engine/simulation/ModuleLayout.h"
#include "engine/simulation/Random.h"
#include "tests/support/RunProgram.h"
#include "tests/support/ScratchFolder.h"
#include "tests/support/TestData.h"

#include <map>

using namespace tracklens;
using namespace tracklens::test;

namespace {

std::shared_ptr<const Detector> cms() {
    return loadDetector("cms-phase1");
}

GeneratorSettings with(const std::map<std::string, std::string>& options) {
    GeneratorSettings settings;
    for (const auto& [key, text] : options) {
        const GeneratorSetting& setting = *findGeneratorSetting(key);
        setting.set(settings, parseSetting(setting, text).value());
    }
    return settings;
}

/// A gun in a detector that does nothing to the particles, but for what `options` say.
GeneratorSettings idealGun(std::map<std::string, std::string> options = {}) {
    options.insert({{"process", "gun"}, {"count", "300"}, {"vertex-z", "2"}});
    for (const char* effect : {"scattering", "energy-loss", "secondaries", "resolution", "inefficiency"})
        options.emplace(effect, "0");
    return with(options);
}

std::shared_ptr<const Event> generate(const GeneratorSettings& settings) {
    return Generator(cms(), settings).generate();
}

Result reconstruct(const std::shared_ptr<const Event>& event, const std::string& preset = {}) {
    static Pipeline pipeline({.backend = BackendChoice::Cpu, .threads = 1});
    const Detector& detector = *event->detector;
    return pipeline.run(event, {loadPreset(preset, detector), Field::alongZ(detector.nominalField), {}},
                        {.minQuality = Quality::HighPurity});
}

/// The width of the distances in z from the hits of a layer to their particles' helices.
double departure(const Event& event, Index layer) {
    std::vector<double> distances;
    for (std::size_t i = 0; i < event.hits.size(); ++i) {
        const Particle& particle = event.truth.particles[event.truth.particleOfHit[i]];
        const Helix helix = Helix::fromParticle(particle.origin, particle.momentum, particle.charge, 3.8);
        const Vector3& at = event.hits[i].position;
        if (event.hits[i].layer == layer)
            distances.push_back(at.z - helix.positionAt(helix.arcLengthTo(at)).z);
    }
    return centralWidth(distances);
}

bool sameHits(const Event& a, const Event& b) {
    const auto fields = [](const Hit& hit) {
        return std::tuple(hit.position, hit.sigmaU, hit.sigmaV, hit.module, hit.frame, hit.layer, hit.sizeY);
    };
    return std::ranges::equal(a.hits, b.hits, {}, fields, fields) && a.truth.particleOfHit == b.truth.particleOfHit;
}

/// Of the two hardest tracks of each event, where their charges differ; sorted.
std::vector<double> pairMasses(const GeneratorSettings& settings, int events) {
    const Generator generator(cms(), settings);
    std::vector<double> masses;
    for (int number = 1; number <= events; ++number) {
        std::vector<Track> tracks = reconstruct(generator.generate(number)).tracks;
        std::ranges::sort(tracks, std::greater(), [](const Track& track) { return track.fit.helix.pt(); });
        if (tracks.size() < 2)
            continue;
        const Helix& a = tracks[0].fit.helix;
        const Helix& b = tracks[1].fit.helix;
        if (b.pt() > 15 && a.charge() != b.charge())
            masses.push_back(std::sqrt(2 * a.pt() * b.pt() * (std::cosh(a.eta() - b.eta()) - std::cos(a.phi - b.phi))));
    }
    std::ranges::sort(masses);
    return masses;
}

bool within(double value, double low, double high) {
    if (value < low || value > high)
        qWarning("%g is not from %g to %g", value, low, high);
    return value >= low && value <= high;
}

} // namespace

class GeneratorTest : public QObject {
    Q_OBJECT

private slots:
    void drawsTheDistributionsItNames() {
        Random random(1);
        constexpr int draws = 50'000;
        double squares = 0;
        double gammas = 0;
        double counts = 0;
        for (int i = 0; i < draws; ++i) {
            squares += std::pow(random.normal(), 2);
            gammas += random.gamma(3);
            counts += random.poisson(2.5);
        }
        QVERIFY(within(squares / draws, 0.98, 1.02));
        QVERIFY(within(gammas / draws, 2.97, 3.03));
        QVERIFY(within(counts / draws, 2.47, 2.53));
        // SplitMix64's first output from the state 0 is 0xe220a8397b1dcdaf.
        QCOMPARE(static_cast<std::uint64_t>(Random(0).uniform() * 0x1p52), std::uint64_t{0xe220a8397b1dc});
    }

    void laysOutThePhase1Modules() {
        std::vector<int> counts(cms()->layers.size());
        for (const Module& module : layOutModules(*cms()))
            ++counts[module.layer];
        QCOMPARE(counts, (std::vector{96, 224, 352, 512, 112, 112, 112, 112, 112, 112}));
    }

    void theSeedAloneDecides() {
        const GeneratorSettings settings = with({{"pileup", "3"}, {"noise", "20"}});
        const Generator generator(cms(), settings);
        const auto second = generator.generate(2);
        QVERIFY(!sameHits(*generator.generate(1), *second));
        QVERIFY(sameHits(*Generator(cms(), settings).generate(2), *second));
        QVERIFY(!sameHits(*generate(with({{"pileup", "3"}, {"noise", "20"}, {"seed", "2"}})), *generate(settings)));
        // Lessons and users' seeds rest on this: it may change only with the generator's model.
        QCOMPARE(std::pair(second->hits.size(), second->truth.particles.size()), std::pair(1382UL, 446UL));

        const auto more = generate(with({{"pileup", "5"}}));
        const auto fewer = generate(settings);
        for (std::size_t i = 0; i < fewer->truth.particles.size(); ++i)
            QCOMPARE(more->truth.particles[i].momentum, fewer->truth.particles[i].momentum);
        QCOMPARE(more->truth.particles.front().collision(), 1U);
        QCOMPARE(more->truth.particles.back().collision(), 6U);
    }

    void idealHitsLieOnTheHelixAndTheModule() {
        const auto event = generate(idealGun({{"pt", "0.3:10"}, {"vertex-x", "0.2"}, {"vertex-z", "-4"}}));
        QVERIFY(event->hits.size() > 1100);
        for (std::size_t i = 0; i < event->hits.size(); ++i) {
            const Particle& particle = event->truth.particles[event->truth.particleOfHit[i]];
            const Helix helix = Helix::fromParticle(particle.origin, particle.momentum, particle.charge, 3.8);
            const Vector3& at = event->hits[i].position;
            const Vector3 on = helix.positionAt(helix.arcLengthTo(at));
            QVERIFY(std::hypot(at.x - on.x, at.y - on.y, at.z - on.z) < 1e-4);
            const Layer& layer = cms()->layers[event->hits[i].layer];
            QVERIFY(within(std::hypot(at.x, at.y), layer.minR, layer.maxR + 0.03));
            QVERIFY(within(at.z, layer.minZ, layer.maxZ));
        }
    }

    void eachEffectActs() {
        const auto hits = [](const std::map<std::string, std::string>& options) {
            return static_cast<double>(generate(idealGun(options))->hits.size());
        };
        const double all = hits({});
        QVERIFY(within(hits({{"inefficiency", "0.3"}}) / all, 0.66, 0.74));
        QCOMPARE(hits({{"noise", "77"}}), all + 77);
        QVERIFY(within(hits({{"overlaps", "off"}}) / all, 0.7, 0.95));
        QVERIFY(within(hits({{"module-width", "1.3"}}) / all, 1.25, 1.35));
        QVERIFY(hits({{"secondaries", "1"}}) > 1.03 * all);

        QVERIFY(within(departure(*generate(idealGun({{"resolution", "3"}, {"eta", "0"}})), 3), 0.0054, 0.0066));
        // At 1 GeV: Highland's 0.50 mrad in the pipe and 1.57 in each layer, over 13.8, 13.1, 9.3 and 5.1 cm.
        const auto scattered = generate(idealGun({{"scattering", "1"}, {"eta", "0"}, {"pt", "1"}, {"count", "2000"}}));
        QVERIFY(within(departure(*scattered, 3), 0.0265, 0.030));

        const auto slowed = generate(idealGun({{"energy-loss", "10"}, {"pt", "1"}, {"eta", "0.2"}, {"count", "1"}}));
        QVERIFY(within(reconstruct(slowed, "cms-triplets").tracks.at(0).fit.helix.pt(), 0.975, 0.995));
    }

    void leavesOutSoftAndForwardParticles() {
        const auto all = generate(with({{"pileup", "2"}, {"secondaries", "0"}}));
        const auto some = generate(with({{"pileup", "2"}, {"secondaries", "0"}, {"min-pt", "0.3"}, {"max-eta", "2"}}));
        std::vector<Particle> kept = all->truth.particles;
        std::erase_if(kept, [](const Particle& p) {
            const double pt = std::hypot(p.momentum.x, p.momentum.y);
            return pt < 0.3 || std::fabs(p.momentum.z) > pt * std::sinh(2.0);
        });
        QVERIFY(kept.size() > 30 && kept.size() < all->truth.particles.size() / 2);
        QVERIFY(std::ranges::equal(kept, some->truth.particles, {}, &Particle::id, &Particle::id));
    }

    void clustersGrowWithTheAngle() {
        for (const double factor : {1, 2}) {
            const auto event = generate(idealGun({{"eta", "2"}, {"cluster-size", concat(factor)}}));
            std::vector<int> lengths;
            for (const Hit& hit : event->hits) {
                if (hit.layer == 0 && hit.sizeY > 0)
                    lengths.push_back(hit.sizeY);
            }
            std::ranges::sort(lengths);
            const double path = factor * 15.2 * std::sinh(2.0); // in eighths of a pixel
            QVERIFY(within(lengths[lengths.size() / 2], path, path + 8));
        }
        QVERIFY(std::ranges::none_of(generate(idealGun({{"cluster-size", "0"}}))->hits, &Hit::sizeY));
    }

    void pileUp50IsAsBusyAsTheFullSimulation() {
        REQUIRE_SHARED_DATA();
        const Generator generator(cms(), with({{"pileup", "50"}}));
        const EventReader reader({.withTruth = false});
        std::array<Counters, 2> sums;
        for (const EventSource& source : findEvents({sharedPath("data/cms-phase1/ttbar-pu50")})) {
            const std::array<std::shared_ptr<const Event>, 2> events{generator.generate(1 + sums[0].nEvents++),
                                                                     reader.read(source)};
            for (std::size_t i = 0; i < events.size(); ++i) {
                sums[i].nHits += events[i]->hits.size();
                sums[i].nCells += reconstruct(events[i], "cms-triplets").stage(Stage::Cells).count;
            }
        }
        qInfo("hits %lu against %lu, cells %lu against %lu", sums[0].nHits, sums[1].nHits, sums[0].nCells,
              sums[1].nCells);
        QVERIFY(within(static_cast<double>(sums[0].nHits) / sums[1].nHits, 0.75, 1.25));
        QVERIFY(within(static_cast<double>(sums[0].nCells) / sums[1].nCells, 0.75, 1.25));
    }

    void muonsHaveUnitPulls_data() {
        QTest::addColumn<QString>("pt");
        for (const char* pt : {"1:10", "1", "10", "30", "100"})
            QTest::newRow(pt) << pt;
    }
    void muonsHaveUnitPulls() {
        QFETCH(const QString, pt);
        const Generator generator(cms(), with({{"process", "gun"}, {"count", "100"}, {"pt", pt.toStdString()}}));
        Validation validation;
        for (int number = 1; number <= 50; ++number) {
            const auto event = generator.generate(number);
            validation += validationOf(PreparedTruth(event, {}), reconstruct(event));
        }
        QVERIFY(validation.fits.size() > 3000);
        int pulls = 0;
        for (const Figure& figure : figuresOf(validation)) {
            if (figure.key.starts_with("pull"))
                pulls += within(figure.value, 0.9, 1.1);
        }
        QCOMPARE(pulls, 5);
    }

    void muonPairsPeakAtTheZ() {
        const auto check = [](const std::vector<double>& masses, double tolerance) {
            qInfo("%zu pairs: median %.2f GeV, width %.2f", masses.size(), masses[masses.size() / 2],
                  centralWidth(masses));
            return within(masses[masses.size() / 2], 91.19 - tolerance, 91.19 + tolerance);
        };
        // Pixels alone measure 45 GeV to about a quarter, so the peak is wide; ideal ones show the Z's own width.
        QVERIFY(check(pairMasses(with({{"process", "zmumu"}}), 1000), 3));
        const std::vector<double> sharp =
            pairMasses(with({{"process", "zmumu"}, {"resolution", "0.02"}, {"scattering", "0"}}), 300);
        QVERIFY(check(sharp, 0.4));
        QVERIFY(within(centralWidth(sharp), 1.5, 3.5));
    }

    void filesAreRecognisedAndReadBackWhole_data() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"cms-phase1", "trackml", "odd", "own"})
            QTest::newRow(name) << name;
    }
    void filesAreRecognisedAndReadBackWhole() {
        QFETCH(const QString, name);
        const ScratchFolder folder;
        Detector own = *loadDetector("odd");
        own.name = "own";
        own.nominalField = -3;
        for (Layer& layer : own.layers)
            layer.volumeId = layer.kind == LayerKind::Barrel ? 1 : 2; // the disks of both sides share their ids
        const std::string detector =
            name == "own" ? folder.write("own.toml", formatDetector(own)).string() : name.toStdString();
        const Outcome made = runCli({"simulate", "--detector", detector, "--pileup", "5", "--noise", "30", "--events",
                                     "2", "--seed", "7", "--out", folder.path("events")});
        QVERIFY2(made.status == 0, made.errors.c_str());

        const GeneratorSettings settings = with({{"pileup", "5"}, {"noise", "30"}, {"seed", "7"}});
        QVERIFY(loadGeneratorSettings(folder.path("events/generator.toml")) == settings);
        const auto expected = Generator(loadDetector(detector), settings).generate(2);
        const auto read = readEvent(folder.path("events/event000000002-hits.csv"));
        QCOMPARE(read->detector->name, name.toStdString());
        QCOMPARE(joined(read->notes), "");
        QVERIFY(sameHits(*read, *expected));
        const auto fields = [](const Particle& p) {
            return std::tuple(p.id, p.origin, p.momentum, p.charge, p.pdgCode);
        };
        QVERIFY(std::ranges::equal(read->truth.particles, expected->truth.particles, {}, fields, fields));
        const Score score = PreparedTruth(read, {}, {.minLayers = 4}).score(reconstruct(read));
        QVERIFY(score.particles > 30);
        QVERIFY(within(score.efficiency().value(), 0.8, 1));
        QCOMPARE(score.leadingRight, 1U);
    }

    /// Any mix of the settings' extremes gives finite hits that can be read again.
    void extremesAreReadable() {
        Random random(3);
        const ScratchFolder folder;
        for (int trial = 0; trial < 40; ++trial) {
            GeneratorSettings settings;
            for (const GeneratorSetting& setting : generatorSettingTable()) {
                const double value = random.chance(0.5) ? setting.min : setting.max;
                if (random.chance(0.3))
                    setting.set(settings, {value, value});
            }
            settings.process = static_cast<HardProcess>(trial % 4);
            settings.pileUp = std::min(settings.pileUp, 2);
            settings.count = std::min(settings.count, 100);
            settings.noise = std::min(settings.noise, 100);
            const auto event = generate(settings);
            writeEvent(folder.path(), *event);
            const std::string problem =
                errorOf([&] { QCOMPARE(readEvent(folder.path())->hits.size(), event->hits.size()); });
            QVERIFY2(problem == "(no error)", (problem + formatGeneratorSettings(settings)).c_str());
        }
    }

    void refusesWhatItCannotDo() {
        const ScratchFolder folder;
        const auto errors = [&](Arguments options) {
            options.insert(options.begin(), {"simulate", "--out", folder.path()});
            const Outcome outcome = runCli(options);
            return outcome.status > 0 ? outcome.errors : "(no error)";
        };
        VERIFY_CONTAINS(errors({"--pileup", "-1"}), "a whole number from 0 to 1000");
        VERIFY_CONTAINS(errors({"--pt", "5:2"}), "ascending");
        VERIFY_CONTAINS(errors({"--eta", "nan"}), "--eta");
        VERIFY_CONTAINS(errors({"--process", "zmumu", "--pt", "2"}), "--pt belongs to another process");
        VERIFY_CONTAINS(errors({"--detector", "atlas"}), "the bundled ones are");
        VERIFY_CONTAINS(errors({"--settings", folder.write("a.toml", "version = 1\n\nnoise = 0.5\n")}),
                        "line 3: noise");
        folder.write("event000000001-hits.csv", "mine");
        VERIFY_CONTAINS(errors({}), "which the generator did not make");
        QCOMPARE(folder.read("event000000001-hits.csv"), "mine");
    }
};

QTEST_GUILESS_MAIN(GeneratorTest)
#include "GeneratorTest.moc"
