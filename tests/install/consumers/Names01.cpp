// names-0.1 EVENT [OPTION...]: includes every header of release 0.1, and uses what has moved since.

#include <engine/simulation/Navigator.h>

// Asked first, since the readers have a Crossing too.
static_assert(tracklens::Crossing{}.module == tracklens::noIndex);

#include "Headers01.h"

#include <CLI/CLI.hpp>

#include <iostream>

using namespace tracklens;

static_assert(std::is_same_v<decltype(bidder(noBid)), Index>);
static_assert(std::is_same_v<decltype(lengthBid(3, 0)), Bid>);
static_assert(std::is_same_v<decltype(&rankBid), decltype(&qualityBid)>);
static_assert(std::is_same_v<decltype(Workspace::tracks), TrackArrays>);
static_assert(std::is_same_v<decltype(Meter::tally), Tally*>);
static_assert(std::is_same_v<decltype(azimuthGap(HitPoint{}, HitPoint{})), float>);
static_assert(std::is_constructible_v<WriteTracks, Workspace>);

int main(int argc, char** argv) {
    CLI::App app;
    CommonOptions options;
    std::string input;
    app.add_option("EVENT", input)->required();
    addCommonOptions(app, options);
    CLI11_PARSE(app, argc, argv);
    const Settings settings = makeSettings(options, *readEvent(input)->detector);
    std::cout << "ptCut " << settings.parameters.cells.ptCut << ", "
              << Breeder({}, 1, 0).founders(settings.parameters, 3).size() << " trials\n";
}
