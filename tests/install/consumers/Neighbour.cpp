// neighbour EVENT FOLDER: reconstructs as tracklens-cli does, beside vectorised Eigen code of its own.

#include <engine/Engine.h>

#include <Eigen/LU>

#include <array>

static_assert(alignof(Eigen::Vector4d) >= 16, "the package changed Eigen's alignment");

using namespace tracklens;

int main(int argc, char** argv) {
    if (argc != 3)
        return 2;
    const std::array events{readEvent(argv[1])};
    const Conditions conditions = settleConditions(surveyEvents(events), std::nullopt, std::nullopt);
    const Settings settings{loadPreset("cms-best", *events[0]->detector), conditions.field.value,
                            conditions.beamSpot.value};
    writeResult(argv[2], *events[0], Pipeline().run(events[0], settings), Quality::HighPurity);

    // The survey inverts such matrices too, but allocates them for another alignment.
    const Eigen::MatrixXd matrix = 2 * Eigen::MatrixXd::Identity(argc, argc);
    return matrix.partialPivLu().inverse()(0, 0) == 0.5 ? 0 : 1;
}
