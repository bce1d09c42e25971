package dev.bellman.api.space;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks an {@code int} of an action as an index into a list of the observation. It always lies within that list. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Pick {
    /** The list's name, or its path, such as {@code depot.vans}. */
    String value();
}
