#include <jni.h>

JNIEXPORT jint JNICALL Java_Main_enter(JNIEnv *env, jclass class, jobject lock) {
    return (*env)->MonitorEnter(env, lock);
}
