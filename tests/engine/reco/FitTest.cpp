#include "engine/backend/Math.h"
#include "engine/reco/Inspection.h"
#include "tests/support/EngineFixture.h"

#include <Eigen/LU>

#include <numeric>
#include <random>

using namespace tracklens;
using namespace tracklens::test;

namespace {

TrackFit fitAll(const ToyEvent& toy, const Settings& settings, bool riemann) {
    const auto event = toy.event();
    std::vector<Index> hits(event->hits.size());
    std::iota(hits.begin(), hits.end(), 0);
    return Inspector(event, settings).fit(hits, riemann);
}

/// The variance of the scattering angle over `path` cm, with the fit's constant in GeV².
double scattering(const Helix& helix, double path, double constant) {
    const double x = 0.00375 * path;
    return constant * x * square(1 + 0.038 * std::log(x)) * square(helix.qOverPt) / (1 + square(helix.cotTheta));
}

/// A track that scatters as the chosen fit assumes, and is measured with the errors that its hits state.
std::pmr::vector<Hit> smearedHits(Helix helix, const std::vector<double>& arcs, bool riemann, std::mt19937& random) {
    std::normal_distribution<double> gauss;
    const double stretch = std::sqrt(1 + square(helix.cotTheta));
    ToyEvent toy;
    for (std::size_t k = 0; k < arcs.size(); ++k) {
        const double before = (arcs[k] - (k > 0 ? arcs[k - 1] : 0)) * stretch;
        const double after = (k + 1 < arcs.size() ? arcs[k + 1] - arcs[k] : 1) * stretch;
        const double broken = 0.7 * square(0.0136);
        const double kink =
            std::sqrt(riemann ? scattering(helix, before, square(0.015))
                              : scattering(helix, after, broken) + (k > 0 ? scattering(helix, before, broken) : 0));
        const Vector3 at = helix.positionAt(arcs[k]);
        const double phi = helix.phi - helix.curvature * arcs[k] + kink * stretch * gauss(random);
        const double cotTheta = helix.cotTheta + kink * square(stretch) * gauss(random);
        const auto along = [&](double share) { return static_cast<float>(helix.pt() * share); };
        helix =
            Helix::fromParticle(at, {along(std::cos(phi)), along(std::sin(phi)), along(cotTheta)}, helix.charge(), 3.8);

        Hit& hit = toy.addHit(0, at);
        const double turn = hit.sigmaU * gauss(random) / std::hypot(at.x, at.y);
        hit.position = {static_cast<float>(at.x - turn * at.y), static_cast<float>(at.y + turn * at.x),
                        static_cast<float>(at.z + hit.sigmaV * gauss(random))};
    }
    return toy.hits();
}

} // namespace

class FitTest : public QObject {
    Q_OBJECT

    static void addMethods() {
        QTest::addColumn<bool>("riemann");
        QTest::newRow("broken line") << false;
        QTest::newRow("riemann") << true;
    }

private slots:
    void ownFunctionsMatchTheLibrary() {
        for (int step = -3000; step <= 3000; ++step) {
            const double angle = step * 1e-3;
            QCOMPARE_LT(std::abs(arcTangent(3 * std::sin(angle), 3 * std::cos(angle)) - angle), 2e-11);
            QCOMPARE_LT(std::abs(arcTangent<float>(std::sin(angle), std::cos(angle)) - angle), 5e-7);
            QCOMPARE_LT(std::abs(logarithm(std::exp(3 * angle)) - 3 * angle), 2e-5);
        }
    }

    void returnsTheTestHelices_data() { addMethods(); }
    void returnsTheTestHelices() {
        QFETCH(bool, riemann);
        using Points = std::vector<Vector3>;
        const Points positive{{2.680851F, 1.348999F, 3.9F},
                              {6.294636F, 3.062992F, 7.1F},
                              {9.982954F, 4.610094F, 10.3F},
                              {14.686417F, 6.304390F, 14.3F}};
        const Points negative{{2.631556F, 1.439233F, 3.9F},
                              {6.026368F, 3.554053F, 7.1F},
                              {9.321016F, 5.821764F, 10.3F},
                              {13.288009F, 8.864159F, 14.3F}};
        for (const int fieldSign : {1, -1}) {
            for (const int charge : {1, -1}) {
                ToyEvent toy;
                for (const Vector3& point : charge > 0 ? positive : negative)
                    toy.addHit(toy.hits().size(), point);
                Settings settings = cmsSettings();
                settings.field = Field::alongZ(fieldSign * 0.0114256972711507 / gevPerTeslaCm);
                const TrackFit fit = fitAll(toy, settings, riemann);
                QCOMPARE_LT(std::abs(fit.helix.phi - 0.5), 1e-5);
                QCOMPARE_LT(std::abs(fit.helix.tip - 0.05), 1e-5);
                QCOMPARE_LT(std::abs(fit.helix.qOverPt - fieldSign * charge), 1e-4);
                QCOMPARE_LT(std::abs(fit.helix.cotTheta - 0.8), 1e-5);
                QCOMPARE_LT(std::abs(fit.helix.zip - 1.5), 1e-5);
                QCOMPARE_LT(fit.chi2, 1e-4);
            }
        }
    }

    void pullsHaveUnitWidth_data() {
        QTest::addColumn<bool>("riemann");
        QTest::addColumn<int>("hitCount");
        for (const bool riemann : {false, true}) {
            for (const int hitCount : {3, 4, 5, 8})
                QTest::addRow("%s, %d hits", riemann ? "riemann" : "broken line", hitCount) << riemann << hitCount;
        }
    }

    void pullsHaveUnitWidth() {
        QFETCH(bool, riemann);
        QFETCH(int, hitCount);
        constexpr int trackCount = 3000;
        std::vector<double> arcs{3, 7, 11, 16, 19, 23, 26, 30};
        arcs.resize(hitCount);
        std::mt19937 random(hitCount);
        std::uniform_real_distribution<float> uniform(-1, 1);
        std::vector<Helix> truths;
        ToyEvent toy;
        for (int n = 0; n < trackCount; ++n) {
            const float qOverPt = std::pow(10.0F, 0.7F * uniform(random) - 0.5F) * (n % 2 ? 1 : -1);
            truths.push_back(makeHelix(qOverPt, 3 * uniform(random), 2 * uniform(random), 10 * uniform(random),
                                       0.1F * uniform(random)));
            for (const Hit& hit : smearedHits(truths.back(), arcs, riemann, random))
                toy.hits().push_back(hit);
        }

        const Inspector inspector(toy.event(), cmsSettings({"fit5as4=false"}));
        std::array<double, 5> sums{};
        double chi2 = 0;
        double circleDistance = 0;
        std::vector<Index> hits(hitCount);
        for (int n = 0; n < trackCount; ++n) {
            std::iota(hits.begin(), hits.end(), n * hitCount);
            const TrackFit fit = inspector.fit(hits, riemann);
            QCOMPARE(fit.hitCount, hitCount);
            const Helix& truth = truths[n];
            const TrackCovariance& c = fit.covariance;
            const Eigen::Vector3d miss(fit.helix.phi - truth.phi, fit.helix.tip - truth.tip,
                                       fit.helix.qOverPt - truth.qOverPt);
            const Eigen::Matrix3d circle{{c.phi, c.phiTip, c.phiQOverPt},
                                         {c.phiTip, c.tip, c.tipQOverPt},
                                         {c.phiQOverPt, c.tipQOverPt, c.qOverPt}};
            for (int k = 0; k < 3; ++k)
                sums[k] += square(miss(k)) / circle(k, k);
            sums[3] += square(fit.helix.cotTheta - truth.cotTheta) / c.cotTheta;
            sums[4] += square(fit.helix.zip - truth.zip) / c.zip;
            circleDistance += miss.dot(circle.inverse() * miss);
            chi2 += fit.chi2;
        }
        for (const double sum : sums)
            QCOMPARE_LT(std::abs(std::sqrt(sum / trackCount) - 1), 0.1);
        QCOMPARE_LT(std::abs(chi2 / trackCount - 1), 0.1);
        QCOMPARE_LT(std::abs(circleDistance / trackCount - 3), 0.3); // the correlations too
    }

    void longTrackIsFittedWithASpread_data() { addMethods(); }
    void longTrackIsFittedWithASpread() {
        QFETCH(bool, riemann);
        const Helix helix = makeHelix(-0.5F, 2, 1);
        ToyEvent toy;
        for (int k = 1; k <= 13; ++k)
            toy.addHit(0, helix.positionAt(3.0 * k));
        const TrackFit all = fitAll(toy, cmsSettings({"fit5as4=false"}), riemann);
        const TrackFit four = fitAll(toy, cmsSettings({"fit5as4=true"}), riemann);
        QCOMPARE(all.hitCount, 8U);
        QCOMPARE(four.hitCount, 4U);
        QCOMPARE_LT(std::abs(all.helix.qOverPt - helix.qOverPt), 1e-4);
        QCOMPARE_LT(std::abs(four.helix.qOverPt - helix.qOverPt), 1e-4);
    }

    void oneHitThriceHasNoFit_data() { addMethods(); }
    void oneHitThriceHasNoFit() {
        QFETCH(bool, riemann);
        ToyEvent toy;
        for (int k = 0; k < 3; ++k)
            toy.addHit(0, {3, 1, 2});
        QVERIFY(fitAll(toy, cmsSettings(), riemann) == TrackFit{});
    }
};

QTEST_APPLESS_MAIN(FitTest)
#include "FitTest.moc"
