#include "engine/io/Samples.h"
#include "tests/support/Commands.h"
#include "tests/support/ScratchFolder.h"
#include "tests/support/TestData.h"

#include <QProcess>

#include <stdexcept>

using namespace tracklens;
using namespace tracklens::test;

namespace {

/// The fields under `title`, in a CSV text without quotes. Throws if there is no such column.
QStringList column(const std::string& csv, const QString& title) {
    const QStringList lines = QString::fromStdString(csv).split(u'\n', Qt::SkipEmptyParts);
    const qsizetype index = lines.value(0).split(u',').indexOf(title);
    if (index < 0)
        throw std::out_of_range("no column " + title.toStdString());
    QStringList fields;
    for (const QString& line : lines.mid(1))
        fields << line.split(u',').value(index);
    return fields;
}

Outcome tune(const ScratchFolder& folder, Arguments options) {
    options.insert(options.begin(), {"tune", sampleFolder(), "--out", folder.path()});
    return runCli(options);
}

} // namespace

class TuningCommandsTest : public QObject {
    Q_OBJECT

private slots:
    void scanAgreesWithValidate() {
        const Outcome scan = runCli({"scan", sampleFolder(), "--vary", "phiCuts[0]=100:500", "--steps", "3"});
        QCOMPARE(scan.status, 0);
        VERIFY_CONTAINS(scan.errors, "trials/s");
        QCOMPARE(column(scan.out, "phiCuts[0]"), (QStringList{"100", "300", "500"}));
        const double expected = figure(reportOf("validate", sampleFolder(), {"--set", "phiCuts[0]=100"}), "efficiency");
        QVERIFY(std::abs(column(scan.out, "efficiency")[0].toDouble() - expected) < 1e-4);
        VERIFY_CONTAINS(runCli({"scan", sampleFolder(), "--vary", "phiCuts"}).errors, "one or two cuts, not 19");
    }

    void tuneWritesPresetsAndResumes() {
        const ScratchFolder whole;
        const ScratchFolder parts;
        VERIFY_CONTAINS(tune(whole, {"--vary", "quality", "--population", "8", "--generations", "3"}).out, "trials/s");
        QCOMPARE(tune(parts, {"--vary", "quality", "--population", "8", "--generations", "1"}).status, 0);
        VERIFY_CONTAINS(tune(parts, {"--vary", "quality"}).errors, "holds a search");
        VERIFY_CONTAINS(tune(parts, {"--resume", "--seed", "2"}).errors, "other options");
        QCOMPARE(tune(parts, {"--resume", "--generations", "2"}).status, 0);
        QCOMPARE(tune(parts, {"--resume", "--vary", "quality", "--population", "8", "--generations", "3"}).status, 0);
        const std::string front = whole.read("front.csv");
        for (const char* title : {"trial", "efficiency", "held_out_fake_rate", "chi2Scale"})
            QCOMPARE(column(parts.read("front.csv"), title), column(front, title));

        const std::string preset = whole.path("presets/trial-" + column(front, "trial").at(0).toStdString() + ".toml");
        const double expected = figure(reportOf("validate", busyEvent(), {"--preset", preset}), "efficiency");
        QVERIFY(std::abs(column(front, "efficiency")[0].toDouble() - expected) < 1e-4);
    }

    void anInterruptedSearchIsSaved() {
        const ScratchFolder folder;
        folder.write("front.csv", "of an older search");
        folder.write("presets/trial-999999999.toml", "of an older search");
        QProcess process;
        process.start(QString::fromStdString(cliPath()),
                      {"tune", sampleFolder().c_str(), "--vary", "quality", "--population", "4", "--generations",
                       "1000000", "--overwrite", "--out", folder.path().c_str()});
        QTRY_VERIFY_WITH_TIMEOUT(!folder.read("search.toml").empty(), 120'000);
        const std::string stale = folder.read("front.csv") + folder.read("presets/trial-999999999.toml");
        process.terminate();
        QVERIFY(process.waitForFinished(-1));
        QCOMPARE(stale, "");
        QCOMPARE(process.exitCode(), 130);
        VERIFY_CONTAINS(process.readAllStandardError().toStdString(), "--resume");
        QCOMPARE(tune(folder, {"--resume", "--generations", "1"}).status, 0);
    }

    void cutsGoToCmsswAndBack() {
        const ScratchFolder folder;
        const Outcome exported = runCli({"export-cmssw", "--preset", "cms-run3-trigger", "--set", "duplicateChi2=9",
                                         "--style", "geometry", "--out", folder.path("a_cfi.py")});
        VERIFY_CONTAINS(exported.errors, "duplicateChi2 = 9 has no counterpart");
        QCOMPARE(runCli({"import-cmssw", folder.path("a_cfi.py"), "--out", folder.path("a.toml")}).status, 0);
        VERIFY_CONTAINS(folder.read("a.toml"), "dcaCutInnerTriplet = 0.0918113099491");
        QCOMPARE(runCli({"export-cmssw", "--preset", folder.path("a.toml"), "--style", "geometry"}).out,
                 folder.read("a_cfi.py"));
        QCOMPARE(runCli({"import-cmssw", folder.path("a.toml")}).status, 1);

        VERIFY_CONTAINS(runCli({"export-cmssw", "--release", "CMSSW_14_0_9"}).out, "for CMSSW 14_0 to 14_2");
        VERIFY_CONTAINS(runCli({"export-cmssw", "--release", "9"}).errors, "the known ones are 12_4");
        VERIFY_CONTAINS(runCli({"export-cmssw", "--release", "14", "--style", "geometry"}).errors,
                        "does not have the geometry style");
    }
};

QTEST_GUILESS_MAIN(TuningCommandsTest)
#include "TuningCommandsTest.moc"
