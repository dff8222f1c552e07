#include "tests/support/EngineFixture.h"

#include <set>

using namespace tracklens;
using namespace tracklens::test;

class ParameterTest : public QObject {
    Q_OBJECT

private slots:
    void keysAreUniqueAndDefaultsReadBack() {
        const Parameters defaults = cmsSettings().parameters;
        std::set<std::string_view> keys;
        for (const ParameterSpec& spec : parameterTable()) {
            QVERIFY(keys.insert(spec.key).second);
            QVERIFY(!spec.help.empty());
            QVERIFY(!spec.range.logarithmic || spec.range.min > 0);
            Parameters copy = defaults;
            setParameter(copy, spec.key, formatValue(spec, spec.get(defaults)));
            QVERIFY2(copy == defaults, spec.key.data());
        }
    }

    void aliasesAndElementsAreSet() {
        const Parameters p =
            cmsSettings({"fitNas4=False", " phiCuts[3] = 700", "maxR=4", "chi2Coeff=[0.9, 1.8]"}).parameters;
        QVERIFY(!p.fit.fitNas4);
        QCOMPARE(p.cells.phiCuts[3], 700.0);
        QCOMPARE(p.cells.phiCuts[2], 730.0);
        QCOMPARE(p.cells.maxR, std::vector<double>(19, 4.0));
        QCOMPARE(p.quality.chi2Coeff, (std::vector{0.9, 1.8}));
    }

    void memberKnowsItsRow() {
        const Parameters p = cmsSettings().parameters;
        QCOMPARE(specOfMember(p, &p.cells.phiCuts).key, "phiCuts");
        QCOMPARE(specOfMember(p, &p.quality.quadruplet.maxTip).key, "quadrupletMaxTip");
        QCOMPARE(specOfMember(p, &p.seed.sigma[2]).key, "seed.initial_sigma_phi");
        const double copy = p.cells.z0Cut;
        QVERIFY_THROWS_EXCEPTION(std::logic_error, specOfMember(p, &copy));
    }

    void oneClustererIsOn() {
        QCOMPARE(cmsSettings({"vertex.useIterative=true"}).parameters.vertex.clusterer, Clusterer::Iterative);
        QCOMPARE(cmsSettings({"vertex.useDensity=false"}).parameters.vertex.clusterer, Clusterer::Dbscan);
        QCOMPARE(cmsSettings({"vertex.useDBSCAN=false"}).parameters.vertex.clusterer, Clusterer::Density);
    }

    void badAssignmentIsNamed_data() {
        QTest::addColumn<QString>("assignment");
        QTest::addColumn<QString>("message");
        QTest::newRow("typo") << "dcaCutInerTriplet=1" << "'dcaCutInerTriplet'; the nearest is 'dcaCutInnerTriplet'";
        QTest::newRow("no prefix") << "eps=0.1" << "the nearest is 'vertex.eps'";
        QTest::newRow("range") << "z0Cut=-1" << "z0Cut = -1 is out of range: it must be from 0 to 50 cm";
        QTest::newRow("nan") << "z0Cut=nan" << "out of range";
        QTest::newRow("fraction") << "minHitsPerNtuplet=3.5" << "whole number";
        QTest::newRow("word") << "doPtCut=maybe" << "true or false";
        QTest::newRow("decimal comma") << "ptCut=0,7" << "decimals take a point";
        QTest::newRow("length") << "phiCuts=1,2" << "needs 19 numbers";
        QTest::newRow("element") << "phiCuts[19]=5" << "19 elements";
        QTest::newRow("coefficients") << "chi2Coeff=1,2,3" << "2 or 4";
        QTest::newRow("no value") << "z0Cut" << "KEY=VALUE";
        QTest::newRow("onGPU") << "onGPU=true" << "--backend";
    }

    void badAssignmentIsNamed() {
        QFETCH(QString, assignment);
        QFETCH(QString, message);
        Parameters parameters = cmsSettings().parameters;
        try {
            applyAssignment(parameters, assignment.toStdString());
            QFAIL("accepted");
        } catch (const Error& error) {
            QVERIFY2(QString(error.what()).contains(message), error.what());
        }
        QVERIFY(parameters == cmsSettings().parameters);
    }

    void changeNamesItsFirstStage() {
        const Settings base = cmsSettings();
        QVERIFY(!firstAffectedStage(base, base));
        QVERIFY(firstAffectedStage(base, cmsSettings({"vertex.eps=0.1", "chi2Scale=9"})) == Stage::Quality);
        QVERIFY(firstAffectedStage(base, cmsSettings({"minHitsPerNtuplet=4"})) == Stage::Cells);
    }
};

QTEST_APPLESS_MAIN(ParameterTest)
#include "ParameterTest.moc"
