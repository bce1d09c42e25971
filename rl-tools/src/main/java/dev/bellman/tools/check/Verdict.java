package dev.bellman.tools.check;

import java.util.List;
import java.util.SortedMap;

/**
 * What a check found.
 *
 * @param faults where each fault first showed
 * @param notes what may be a mistake, and may be meant
 * @param steps of random play whose observations, rewards and masks were looked at
 * @param episodes that ended in those steps
 */
public record Verdict(SortedMap<Fault, String> faults, List<String> notes, int steps, int episodes) {
    /** One of the faults found, with its evidence and its remedy. */
    public String explain(Fault fault) {
        return fault.title() + ".\n  Seen: " + faults.get(fault) + "\n  Mend: " + fault.remedy();
    }
}
