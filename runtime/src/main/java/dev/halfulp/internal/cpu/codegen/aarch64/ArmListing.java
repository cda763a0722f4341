package dev.halfulp.internal.cpu.codegen.aarch64;

import dev.halfulp.internal.cpu.codegen.Listing;

/** Assembly for AArch64. Its labels are numbers, which may come again, so that the listings of several loops assemble as one file. */
final class ArmListing extends Listing {
    ArmListing() {
        super("//");
    }

    @Override
    protected String label(int address) {
        return Integer.toString(address);
    }

    @Override
    protected String reference(int address, int from) {
        return address + (address > from ? "f" : "b");
    }
}
