#include "engine/io/event/ImporterProcess.h"
#include "tests/gui/TestWindow.h"

#include <QCheckBox>
#include <QDialog>
#include <QTest>

using namespace tracklens;
using namespace tracklens::gui;
using namespace tracklens::test;

class ImportedFilesTest : public QObject {
    Q_OBJECT

    static void drop(TestWindow& window, const std::filesystem::path& path) {
        emit window.shell().filesDropped({path});
        window.settleFigures();
    }

private slots:
    void initTestCase() {
        if (importerCommand().empty() || !std::filesystem::exists(sharedPath("")))
            QSKIP("this needs the importers and the shared events");
    }

    void aFileBringsItsFieldAndItsTracks() {
        TestWindow window;
        drop(window, sharedPath("data/colliderml/particles.parquet"));
        QCOMPARE(window.state().events().sources().size(), 10U);
        QCOMPARE(window.state().settings().field, Field::alongZ(3));
        const AnalysisState& analysis = window.model().analysis;
        QCOMPARE(analysis.baselineChoice().value_or(Baseline()).name, "ACTS");
        QVERIFY(analysis.baseline());
        QCOMPARE(analysis.baseline()->snapshot().result->tracks.size(), 16U);
        // Its collision is 20 cm from the middle.
        QCOMPARE(std::ranges::count(window.view(ViewKind::BeamLine).annotations().labels, "0"), 1);

        drop(window, sharedPath("data/acts/odd-muons-root"));
        QCOMPARE(window.state().settings().field, Field::alongZ(2));
        QVERIFY(!analysis.baselineChoice());
    }

    void theHitCollectionsCanBeChangedAndAreSaved() {
        TestWindow window;
        drop(window, sharedPath("data/edm4hep/cld_rec.root"));
        QCOMPARE(window.state().currentEvent()->hits.size(), 162U);
        window.onDialog([](QDialog& dialog) {
            dialog.findChild<QCheckBox*>("VXDEndcapTrackerHits")->click();
            dialog.accept();
        });
        window.trigger("Choose the hit collections");
        QCOMPARE(window.state().currentEvent()->hits.size(), 132U);
        window.saveSessionAs(window.path("work.tracklens"));

        TestWindow other;
        drop(other, toPath(window.path("work.tracklens")));
        QCOMPARE(other.state().currentEvent()->hits.size(), 132U);
        QCOMPARE(other.model().analysis.baselineChoice().value_or(Baseline()).name, "SiTracks_Refitted");
    }
};

QTEST_MAIN(ImportedFilesTest)
#include "ImportedFilesTest.moc"
