package dev.bellman.api.space;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** The bound on a list in a record, or the length or shape of an array. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Size {
    /** An array's length, or its extents. A {@code byte[]} of {@code {height, width}} or {@code {height, width, channels}} is an image. */
    int[] value() default {};

    /** The most elements in a list. */
    int max() default -1;
}
