#include <jni.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(,) __VA_ARGS__)

static JavaVM *vm;
static JNIEnv *kept_env;
static jclass main_class;
static volatile long *counter;
static volatile int is_working;
static pthread_t destroyer;
static jint destroyed = 1;

static void at_exit(void) {
    long before = *counter;
    int was_working = is_working;
    usleep(50000);
    printf("Java runs %d, C runs %d\n", *counter != before, was_working || is_working);

    JNIEnv *env;
    JavaVM *found;
    jsize count;
    JavaVMInitArgs arguments = {.version = JNI_VERSION_1_8};
    printf("GetEnv %d, ", (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8));
    printf("attach %d, ", (*vm)->AttachCurrentThread(vm, (void **)&env, NULL));
    printf("detach %d, ", (*vm)->DetachCurrentThread(vm));
    printf("destroy %d\n", (*vm)->DestroyJavaVM(vm));
    JNI_GetCreatedJavaVMs(&found, 1, &count);
    printf("VMs %d, create %d\n", count, JNI_CreateJavaVM(&found, (void **)&env, &arguments));

    if (destroyer) {
        pthread_join(destroyer, NULL);
        printf("the waiting thread got %d\n", destroyed);
    }
    if ((env = kept_env)) {
        jmethodID last_words = JNI(GetStaticMethodID, main_class, "lastWords", "()Ljava/lang/String;");
        puts(JNI(GetStringUTFChars, JNI(CallStaticObjectMethod, main_class, last_words), NULL));
        JNI(DeleteGlobalRef, main_class);
    }
}

JNIEXPORT void JNICALL Java_Main_watch(JNIEnv *env, jclass main, jobject buffer, jboolean keeps_env) {
    JNI(GetJavaVM, &vm);
    kept_env = keeps_env ? env : NULL;
    main_class = JNI(NewGlobalRef, main);
    counter = JNI(GetDirectBufferAddress, JNI(NewGlobalRef, buffer));
    atexit(at_exit);
}

static void *destroy(void *unused) {
    JNIEnv *env;
    (*vm)->AttachCurrentThread(vm, (void **)&env, NULL);
    JNI(CallStaticVoidMethod, main_class, JNI(GetStaticMethodID, main_class, "busy", "()V"));
    destroyed = (*vm)->DestroyJavaVM(vm);
    return NULL;
}

JNIEXPORT void JNICALL Java_Main_destroyFromC(JNIEnv *env, jclass main) { pthread_create(&destroyer, NULL, destroy, NULL); }

JNIEXPORT void JNICALL Java_Main_fail(JNIEnv *env, jclass main) {
    JNINativeMethod method = {"holdsLock", "(Ljava/lang/Object;)Z", abort};
    JNI(RegisterNatives, JNI(FindClass, "java/lang/Thread"), &method, 1);
    JNI(FatalError, "no way on");
}

JNIEXPORT void JNICALL Java_Main_work(JNIEnv *env, jclass main) {
    is_working = 1;
    usleep(20000);
    is_working = 0;
}

JNIEXPORT void JNICALL Java_Main_blockInCriticalRegion(JNIEnv *env, jclass main, jintArray array) {
    jmethodID busy = JNI(GetStaticMethodID, main, "busy", "()V");
    JNI(GetPrimitiveArrayCritical, array, NULL);
    JNI(CallStaticVoidMethod, main, busy);
    for (;;) pause();
}
