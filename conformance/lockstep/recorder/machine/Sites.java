package recorder.machine;

import java.util.ArrayList;
import java.util.List;

/** Every instruction of the JDK's classes that makes a step, and how often it has. */
public final class Sites {
  static final int NONE = -1;

  /** Written out as JSON, field by field. */
  public static final class Site {
    final String place;
    final String access;
    long steps;

    Site(String place, String access) {
      this.place = place;
      this.access = access;
    }
  }

  private static final List<Site> SITES = new ArrayList<>();

  private Sites() {}

  public static int add(String place, String access) {
    SITES.add(new Site(place, access));
    return SITES.size() - 1;
  }

  public static List<Site> all() {
    return SITES;
  }
}
