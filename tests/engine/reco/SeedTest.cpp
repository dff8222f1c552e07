#include "engine/backend/Math.h"
#include "engine/reco/Inspection.h"
#include "tests/support/EngineFixture.h"

#include <Eigen/Geometry>

using namespace tracklens;
using namespace tracklens::test;

namespace {

Vector3 inFloats(const Eigen::Vector3d& vector) {
    return {static_cast<float>(vector.x()), static_cast<float>(vector.y()), static_cast<float>(vector.z())};
}

Seed seedOf(const std::vector<Vector3>& points, const Field& field) {
    ToyEvent toy;
    for (const Vector3& point : points)
        toy.addHit(toy.hits().size(), point);
    Settings settings = cmsSettings();
    settings.field = field;
    return Inspector(toy.event(), settings).seed(0, 1, 2);
}

/// Bz falls from 3.8 T at z = 0 to 1.9 T at z = 100 cm.
Field fallingField(FieldKind kind) {
    const FieldGrid grid{kind, {{0, 1, 1}, {0, 1, 1}, {0, 100, 2}}};
    return {{}, std::make_shared<FieldMap>(FieldMap{"", grid, {{0, 0, 3.8F}, {0, 0, 1.9F}}})};
}

} // namespace

class SeedTest : public EngineFixture {
    Q_OBJECT

private slots:
    void initTestCase_data() { listBackends(); }
    void init() { startBackend(); }

    void returnsExactHelicesInATiltedField() {
        const Eigen::Vector3d field(0.5, -0.7, 1.8);
        const Eigen::Vector3d axis = field.normalized();
        const Eigen::Vector3d start(3, 1, -2);
        constexpr double phi = 0.4;
        constexpr double theta = 1.1;
        const Eigen::Vector3d direction(std::sin(theta) * std::cos(phi), std::sin(theta) * std::sin(phi),
                                        std::cos(theta));
        for (const double qOverP : {0.8, -0.8}) {
            const double rate = gevPerTeslaCm * field.norm() * qOverP;
            const Eigen::Vector3d along = direction.dot(axis) * axis;
            std::vector<Vector3> points;
            for (const double s : {0.0, 9.0, 25.0}) {
                points.push_back(inFloats(start + s * along + std::sin(rate * s) / rate * (direction - along) +
                                          (1 - std::cos(rate * s)) / rate * direction.cross(axis)));
            }
            const Seed seed = seedOf(points, {inFloats(field), nullptr});
            QVERIFY(seed.valid);
            QCOMPARE_LT(std::abs(seed.parameters[Seed::Phi] - phi), 1e-5);
            QCOMPARE_LT(std::abs(seed.parameters[Seed::Theta] - theta), 1e-5);
            QCOMPARE_LT(std::abs(seed.parameters[Seed::QOverP] - qOverP), 1e-4);
            QCOMPARE(seed.parameters[Seed::Loc1], -2.0F);
            const double degree2 = square(M_PI / 180);
            const double expected =
                square(0.1 * std::sin(theta)) + square(0.1 * qOverP) + degree2 * square(qOverP / std::tan(theta));
            QCOMPARE_LT(std::abs(seed.variances[Seed::QOverP] / expected - 1), 1e-3);
            QCOMPARE(seed.variances[Seed::Time], 100.0F);
        }
    }

    void straightAndDegenerateSeedsAreSafe() {
        const Seed straight = seedOf({{3, 0, 3}, {7, 0, 7}, {11, 0, 11}}, Field::alongZ(2));
        QVERIFY(straight.valid);
        QCOMPARE(straight.parameters[Seed::QOverP], 0.0F);
        QCOMPARE_LT(std::abs(straight.parameters[Seed::Theta] - M_PI / 4), 1e-6);
        QCOMPARE_LT(std::abs(straight.helix({}).positionAt(50).y), 1e-4);
        QVERIFY(seedOf({{3, 0, 3}, {3, 0, 7}, {11, 0, 11}}, Field::alongZ(2)) == Seed{});
    }

    void seedsAndFitsReadAFieldMap() {
        ToyEvent toy;
        toy.addTrack(makeHelix(0.5F, 1, 1, 8));
        float meanZ = 0;
        for (const Hit& hit : toy.hits())
            meanZ += hit.position.z / 4;
        for (const FieldKind kind : {FieldKind::Cylindrical, FieldKind::Cartesian}) {
            Settings settings = cmsSettings({"minHitsPerNtuplet=4"});
            settings.field = fallingField(kind);
            const Result result = run(toy.event(), settings);
            QCOMPARE(result.seeds.size(), 1U);
            QCOMPARE_LT(std::abs(result.tracks[0].fit.helix.pt() - 2 * (1 - meanZ / 200)), 1e-3);
            QCOMPARE_LT(std::abs(result.seeds[0].helix({}).pt() - 2 * (1 - toy.hits()[0].position.z / 200)), 1e-3);
            QVERIFY(result.seeds[0] == Inspector(toy.event(), settings).seed(0, 1, 2));
        }
    }
};

QTEST_APPLESS_MAIN(SeedTest)
#include "SeedTest.moc"
