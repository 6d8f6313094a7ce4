final class $NameFlags {
    private static final $type RAISED = $first, LOWERED = $second;

    static final class InFields implements Flags {
        volatile $type left, right;

        public boolean raiseAndLook(int member) {
            if (member == 0) {
                left = RAISED;
                return right == RAISED;
            }
            right = RAISED;
            return getLeft() == RAISED;
        }

        $type getLeft() {
            return left;
        }

        public void lower() {
            left = right = LOWERED;
        }
    }

    static final class InStatics implements Flags {
        static volatile $type left, right;

        public boolean raiseAndLook(int member) {
            if (member == 0) {
                left = RAISED;
                return right == RAISED;
            }
            right = RAISED;
            return left == RAISED;
        }

        public void lower() {
            left = right = LOWERED;
        }
    }
}
